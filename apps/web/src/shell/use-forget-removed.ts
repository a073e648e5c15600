import { notifications } from '@mantine/notifications';
import { useTranslations } from 'next-intl';
import { useEffect, useRef } from 'react';
import { useUrlState } from '../navigation/use-url-state';

/**
 * Takes a cluster out of the header's choice when it leaves the list, whoever removed it. A name that a link
 * brings stays: a removed cluster still has a history.
 */
export function useForgetRemoved(listed: readonly { readonly name: string }[] | undefined): void {
  const t = useTranslations('shell.picker');
  const kit = useTranslations('kit');
  const [{ cluster: chosen, at }, setView] = useUrlState({ cluster: [], at: '' });
  const before = useRef(new Set<string>());
  useEffect(() => {
    if (!listed) return;
    const now = new Set(listed.map(({ name }) => name));
    const gone = chosen.filter((name) => before.current.has(name) && !now.has(name));
    before.current = now;
    if (gone.length === 0 || at !== '') return;
    setView({ cluster: chosen.filter((name) => !gone.includes(name)) }, { replace: true });
    notifications.show({
      message: t('gone', { names: gone.join(', ') }),
      closeButtonProps: { 'aria-label': kit('close') },
    });
  }, [listed, chosen, at, setView, t, kit]);
}
