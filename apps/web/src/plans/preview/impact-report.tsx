import type { Impact } from '@taintdeck/contract';
import type { ReactNode } from 'react';
import { ImpactLead } from './impact-lead';
import { ImpactSections } from './impact-sections';

/** A whole impact that belongs to no plan. Its parts are siblings, for a `Stack` or a `Page` to space. */
export function ImpactReport({ impact }: { readonly impact: Impact }): ReactNode {
  return (
    <>
      <ImpactLead impact={impact} />
      <ImpactSections impact={impact} />
    </>
  );
}
