import type { Grant } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useVersionedForm, type SaveAction, type VersionedForm } from '../../kit/use-versioned-form';
import { GrantSentence } from './grant-sentence';

interface Holder {
  readonly grants: readonly Grant[];
  readonly groups?: readonly string[];
}

/** `useVersionedForm` for a user, a group or a token. */
export function useVersionedGrants(
  stored: (Holder & { readonly resourceVersion: string }) | undefined,
  values: Holder,
  setValues: (values: { grants: readonly Grant[]; groups: string[] }) => void,
  action: SaveAction,
): VersionedForm<Holder> {
  const t = useTranslations('access');
  const valuesOf = (holder: Holder | undefined): Parameters<typeof setValues>[0] => ({
    grants: holder?.grants ?? [],
    groups: [...(holder?.groups ?? [])],
  });
  return useVersionedForm({
    stored,
    valuesOf,
    form: { values: valuesOf(values), setValues },
    action,
    labels: { grants: t('grants'), groups: t('tabs.groups') },
    show: (item, field) => (field === 'grants' ? <GrantSentence grant={item as Grant} /> : null),
  });
}
