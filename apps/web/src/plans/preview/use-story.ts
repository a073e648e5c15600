import { tellImpact, type Impact, type ImpactStory } from '@taintdeck/contract';
import { useLocale } from 'next-intl';
import { useMemo } from 'react';
import { useDuration } from '../../verdict/use-duration';

/** Kept between renders, since a form renders at each key and an impact can name 10,000 workloads. */
export function useStory(impact: Impact): ImpactStory {
  const locale = useLocale();
  const duration = useDuration();
  return useMemo(() => tellImpact(impact, { locale, duration }), [impact, locale, duration]);
}
