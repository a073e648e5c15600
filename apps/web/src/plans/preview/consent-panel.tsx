import { Checkbox, Stack } from '@mantine/core';
import type { Consent, PlanPreview, PlanWarning } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Panel } from '../../kit/page';
import { qualifiedName } from '../../kit/qualified-name';

/** The code of the warning that takes the blocker's place once consent is given. */
const codes = {
  unownedPods: 'consent_unowned',
  emptyDirData: 'consent_empty_dir',
  doNotEvict: 'consent_do_not_evict',
} as const;
const namesShown = 6;

export const lacksConsent = ({ reason }: PlanWarning): boolean =>
  reason.code === 'consent_missing' || reason.code === 'blockers_hidden';

interface ConsentPanelProps {
  readonly preview: PlanPreview;
  readonly consent: Consent;
  readonly action?: ReactNode;
  readonly onChange: (consent: Consent) => void;
}

/** Offers each consent that the preview asks for, with the workloads that it concerns. */
export function ConsentPanel({ preview, consent, action, onChange }: ConsentPanelProps): ReactNode {
  const t = useTranslations('planPreview.consent');
  const notes = [...preview.blockers, ...preview.warnings];
  // Which consent a hidden pod needs is hidden too.
  const anyHidden = notes.some(({ reason }) => reason.code === 'blockers_hidden');
  const offered = (Object.keys(codes) as (keyof Consent)[])
    .map((name) => ({
      name,
      concerned: notes.filter(({ reason }) => reason.code === codes[name] || reason.params.consent === name),
    }))
    .filter(({ name, concerned }) => concerned.length > 0 || anyHidden || consent[name]);
  if (offered.length === 0) return null;
  const describe = (concerned: readonly PlanWarning[]): string => {
    const names = [...new Set(concerned.flatMap(({ subject }) => (subject ? qualifiedName(subject) : [])))];
    return t('concerns', {
      count: concerned.reduce((sum, { count }) => sum + count, 0),
      names: names.slice(0, namesShown).join(', '),
      more: Math.max(0, names.length - namesShown),
    });
  };
  return (
    <Panel title={t('title')} description={t('hint')} actions={action}>
      <Stack gap="sm">
        {offered.map(({ name, concerned }) => (
          <Checkbox
            key={name}
            label={t(`kinds.${name}`)}
            description={concerned.length > 0 && describe(concerned)}
            styles={{ description: { fontSize: 'var(--mantine-font-size-xs)', overflowWrap: 'anywhere' } }}
            checked={consent[name]}
            onChange={(event) => onChange({ ...consent, [name]: event.currentTarget.checked })}
          />
        ))}
      </Stack>
    </Panel>
  );
}
