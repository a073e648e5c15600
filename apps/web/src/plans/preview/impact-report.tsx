import type { Impact } from '@taintdeck/contract';
import type { ReactNode } from 'react';
import { HarmCounts } from './harm-counts';
import { ImpactLead } from './impact-lead';
import { ImpactSections } from './impact-sections';
import { WorkloadList } from './workload-list';

/** A whole impact that belongs to no plan. Its parts are siblings, for a `Stack` or a `Page` to space. */
export function ImpactReport({ impact }: { readonly impact: Impact }): ReactNode {
  return (
    <>
      <ImpactLead impact={impact} />
      <WorkloadList impact={impact} />
      <HarmCounts impact={impact} />
      <ImpactSections impact={impact} />
    </>
  );
}
