import type { PlanPreview } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CutShort } from './cut-short';
import { EvictionTable, type Outcome } from './eviction-table';
import { ImpactSections } from './impact-sections';
import { Snippets } from './snippets';
import { StepList } from './step-list';
import { WarningList } from './warning-list';

interface PreviewDetailsProps {
  readonly preview: PlanPreview;
  readonly outcome?: Outcome;
  readonly fence?: ReactNode;
  /** The blockers that a consent would lift are shown with that consent, and not here. */
  readonly consentOffered?: boolean;
  /** What a rolling plan's simulation found. */
  readonly rehearsal?: ReactNode;
  /** The warnings of a reversal say what it leaves, so they come first. */
  readonly reverses?: boolean;
}

/** What follows the lead: the worst first, then the diff. Once a plan has started, its results move up. */
export function PreviewDetails(props: PreviewDetailsProps): ReactNode {
  const { preview, outcome, fence, consentOffered, rehearsal, reverses } = props;
  const t = useTranslations('planPreview');
  const { impact, blockers, warnings, snippets, omitted } = preview;
  // Its batches have shown its nodes.
  const rolls = preview.rehearsal !== null;
  const notes = (
    <WarningList title={t('warnings')} warnings={warnings.filter(({ severity }) => severity !== 'error')} />
  );
  return (
    <>
      <CutShort omitted={omitted} />
      <WarningList
        title={t('blockers')}
        warnings={blockers.filter(({ reason }) => !consentOffered || reason.code !== 'consent_missing')}
      />
      <WarningList title={t('refusals')} warnings={warnings.filter(({ severity }) => severity === 'error')} />
      {reverses && notes}
      {rehearsal}
      {outcome && !rolls && <StepList preview={preview} />}
      {outcome && <EvictionTable impact={impact} outcome={outcome} rolls={rolls} />}
      <ImpactSections impact={impact} fence={fence} />
      {!reverses && notes}
      {!outcome && !rolls && <StepList preview={preview} />}
      <Snippets snippets={snippets} />
    </>
  );
}
