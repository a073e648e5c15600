import type { Plan } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Panel } from '../../kit/page';
import { Consequences, type Consequence } from '../preview/impact-sections';

/** The difference that made a plan stale. */
export function GrownHarm({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const items = plan.difference.flatMap(
    ({
      cluster,
      evicted,
      neverReturn,
      stranded,
      budgets,
      pending,
      outages,
      hidden,
      evictions,
      turnedUnknown,
    }) => {
      const about = (subjects: readonly Subject[], text: string): Consequence[] =>
        subjects.map((subject) => ({ ...subject, cluster, tone: 'bad', text }));
      const whole = [{ kind: 'Cluster', namespace: null, name: cluster }];
      return [
        ...about(outages, t('newlyDown')),
        ...about(pending, t('morePending')),
        ...about(evicted, t('newlyEvicted')),
        ...about(neverReturn, t('newlyLost')),
        ...about(budgets, t('newlyBroken')),
        ...about(stranded, t('newlyStranded')),
        ...(evictions ? about(whole, t('moreEvictions', evictions)) : []),
        ...(hidden > 0 ? about(whole, t('hiddenGrowth', { count: hidden })) : []),
        ...(turnedUnknown ? about(whole, t('turnedUnknown')) : []),
      ];
    },
  );
  return (
    items.length > 0 && (
      <Panel title={t('grown')} flush>
        <Consequences items={items} />
      </Panel>
    )
  );
}
