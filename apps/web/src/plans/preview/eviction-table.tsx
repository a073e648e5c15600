import { Text } from '@mantine/core';
import type { Impact, Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { DataTable, type Column } from '../../kit/data-table';
import { Panel } from '../../kit/page';
import { Status } from '../../kit/status';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { useDuration } from '../../verdict/use-duration';
import { TwoLines } from '../two-lines';
import { useFirst } from './use-first';
import { useStory } from './use-story';

/** What happened, for a plan that has started. */
export type Outcome = Pick<Plan, 'evicted'> & { readonly appliedAt: string };

interface Row {
  readonly cluster: string;
  readonly namespace: string;
  readonly pod: string;
  readonly predicted?: Impact['evictions'][number];
  readonly deletedAt?: string;
}

const keyOf = ({ cluster, namespace, pod }: Omit<Row, 'predicted'>): string =>
  JSON.stringify([cluster, namespace, pod]);

/** Surprises first. A StatefulSet's new pod has the old one's name, so only a predicted deletion is paired. */
function rowsOf({ evictions }: Impact, actual: Plan['evicted']['pods']): Row[] {
  const times = new Map(actual.filter(({ predicted }) => predicted).map((pod) => [keyOf(pod), pod.at]));
  return [
    ...actual
      .filter(({ predicted }) => !predicted)
      .map(({ predicted, at, ...pod }) => ({ ...pod, deletedAt: at })),
    ...evictions.map((predicted) => ({ ...predicted, predicted, deletedAt: times.get(keyOf(predicted)) })),
  ];
}

/** Each deletion beside its prediction. */
export function EvictionTable({
  impact,
  outcome,
  rolls,
}: {
  readonly impact: Impact;
  readonly outcome: Outcome;
  /** A rolling plan is meant to move pods that did not exist at the preview: the replacements. */
  readonly rolls: boolean;
}): ReactNode {
  const t = useTranslations('planPreview');
  const duration = useDuration();
  const sentence = useReason();
  const { wordsOf } = useStory(impact);
  const first = useFirst(rowsOf(impact, outcome.evicted.pods));
  if (first.items.length === 0 && outcome.evicted.count === 0) return null;

  const since = (at: string): string =>
    duration(Math.max(0, Date.parse(at) - Date.parse(outcome.appliedAt)) / 1000);
  const columns: Column<Row>[] = [
    {
      id: 'pod',
      header: t('pod'),
      width: '45%',
      cell: ({ cluster, namespace, pod, predicted }) => (
        <TwoLines below={[predicted?.node, cluster].filter(Boolean).join(' · ')}>
          {predicted ? (
            <Link href={links.workload(cluster, predicted.workload)}>
              {namespace}/{pod}
            </Link>
          ) : (
            `${namespace}/${pod}`
          )}
        </TwoLines>
      ),
    },
    {
      id: 'when',
      header: t('predicted'),
      cell: ({ predicted }) =>
        predicted ? (
          sentence(wordsOf(predicted).when)
        ) : (
          <Status tone={rolls ? 'neutral' : 'bad'}>{t(rolls ? 'arrivedLater' : 'notPredicted')}</Status>
        ),
    },
    {
      id: 'actual',
      header: t('actual'),
      cell: ({ deletedAt }) =>
        deletedAt === undefined ? (
          <Text c="dimmed">{t('notDeleted')}</Text>
        ) : (
          t('deletedAfter', { duration: since(deletedAt) })
        ),
    },
  ];
  const title = t('evictions');
  return (
    <Panel
      title={title}
      flush
      description={t(rolls ? 'rollingTally' : 'tally', {
        predicted: impact.counts.evictions,
        actual: outcome.evicted.count,
        unpredicted: outcome.evicted.unpredicted,
      })}
    >
      <DataTable
        label={title}
        columns={columns}
        rows={first.items}
        rowKey={(row) => keyOf(row) + (row.predicted ? '' : (row.deletedAt ?? ''))}
        pages={first}
      />
    </Panel>
  );
}
