import type { PlanPreview } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { CutShort } from './cut-short';
import { EvictionTable, type Outcome } from './eviction-table';
import { HarmCounts } from './harm-counts';
import { ImpactSections } from './impact-sections';
import { Snippets } from './snippets';
import { StepList } from './step-list';
import { WarningList } from './warning-list';
import { WorkloadList } from './workload-list';

interface PreviewDetailsProps {
  readonly preview: PlanPreview;
  readonly outcome?: Outcome;
  readonly fence?: ReactNode;
}

/** What follows the lead: the worst first, then the diff. Once a plan has started, its results move up. */
export function PreviewDetails({ preview, outcome, fence }: PreviewDetailsProps): ReactNode {
  const t = useTranslations('planPreview');
  const { impact, blockers, warnings, snippets, steps, omitted } = preview;
  const hasAllSteps = omitted.every(({ list }) => list !== 'steps');
  return (
    <>
      <CutShort omitted={omitted} />
      <WarningList title={t('blockers')} warnings={blockers} />
      <WarningList title={t('refusals')} warnings={warnings.filter(({ severity }) => severity === 'error')} />
      <WorkloadList impact={impact} aftermath={outcome?.aftermath} />
      <HarmCounts impact={impact} steps={hasAllSteps ? steps : undefined} />
      {outcome && <StepList preview={preview} />}
      {outcome && <EvictionTable impact={impact} outcome={outcome} />}
      <ImpactSections impact={impact} fence={fence} />
      <WarningList title={t('warnings')} warnings={warnings.filter(({ severity }) => severity !== 'error')} />
      {!outcome && <StepList preview={preview} />}
      <Snippets snippets={snippets} />
    </>
  );
}
