import { Text, VisuallyHidden } from '@mantine/core';
import { Spotlight, useSpotlight, type SpotlightStore } from '@mantine/spotlight';
import { IconWorldSearch } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useNavigate } from '../navigation/link';
import { useScope } from '../navigation/use-scope';
import { useEntries } from './use-entries';

const gapsShown = 2;

export function Results({
  query,
  store,
}: {
  readonly query: string;
  readonly store: SpotlightStore;
}): ReactNode {
  const t = useTranslations('palette');
  const kit = useTranslations('kit');
  const navigate = useNavigate();
  const [everywhere, setEverywhere] = useState(false);
  const picked = useScope().clusters;
  const { entries, searching, gaps } = useEntries(query, everywhere ? undefined : picked);
  const current = entries[useSpotlight(store).selected];

  // Spotlight selects its first action on a keystroke, which is before the server has answered.
  const list = useRef<HTMLDivElement>(null);
  const listed = entries.map(({ href }) => href).join(' ');
  useEffect(() => {
    list.current
      ?.querySelectorAll('[data-action]')
      .forEach((action, index) => action.toggleAttribute('data-selected', index === 0));
    store.updateState((state) => ({ ...state, selected: 0 }));
  }, [listed, store]);

  // The list hands these to its ScrollArea, though its type does not say so.
  const scrollArea: object = {
    viewportRef: list,
    viewportProps: { tabIndex: 0, role: 'group', 'aria-label': t('results') },
  };
  return (
    <>
      <Spotlight.ActionsList {...scrollArea}>
        {[...new Set(entries.map(({ group }) => group))].map((group) => (
          <Spotlight.ActionsGroup key={group} label={group} role="group" aria-label={group}>
            {entries
              .filter((entry) => entry.group === group)
              .map(({ href, icon: Icon, label, detail }) => (
                <Spotlight.Action
                  key={href}
                  label={label}
                  leftSection={<Icon size={16} aria-hidden />}
                  rightSection={detail}
                  dimmedSections={false}
                  onClick={() => navigate(href)}
                />
              ))}
          </Spotlight.ActionsGroup>
        ))}
        {entries.length === 0 && <Spotlight.Empty>{t(searching ? 'searching' : 'nothing')}</Spotlight.Empty>}
        {picked && !everywhere && query !== '' && !searching && (
          <Spotlight.Action
            label={t('everywhere')}
            leftSection={<IconWorldSearch size={16} aria-hidden />}
            closeSpotlightOnTrigger={false}
            onClick={() => setEverywhere(true)}
          />
        )}
      </Spotlight.ActionsList>
      <VisuallyHidden role="status">{current && `${current.label} ${current.detail}`}</VisuallyHidden>
      <Spotlight.Footer>
        <Text size="xs" c={gaps.length > 0 ? 'orange' : 'dimmed'}>
          {gaps.slice(0, gapsShown).join(' ') || t('keys')}{' '}
          {gaps.length > gapsShown && kit('more', { count: gaps.length - gapsShown })}
        </Text>
      </Spotlight.Footer>
    </>
  );
}
