import type { Cluster, listPools, OutputOf } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { totalOf } from '../nodes/row-layout';
import { taintColumns } from '../nodes/taint-columns';
import classes from './fleet.module.css';

interface TotalsProps {
  readonly clusters: readonly Cluster[];
  readonly pools: OutputOf<typeof listPools> | undefined;
}

export function Totals({ clusters, pools }: TotalsProps): ReactNode {
  const t = useTranslations('fleet');
  const format = useFormatter();
  const { items = [], missing = [] } = pools ?? {};
  const known = pools !== undefined && (items.length > 0 || missing.length === 0);
  const taints = taintColumns(items);
  const tile = (href: string, name: string, value: number | false, detail: ReactNode): ReactNode => (
    <Link href={href} className={classes.tile}>
      <span>{name}</span>
      <b>{value === false ? '–' : format.number(value)}</b>
      <span>{value !== false && detail}</span>
    </Link>
  );
  return (
    <div className={classes.totals}>
      {tile(links.clusters(), t('clusters'), clusters.length, <Freshness clusters={clusters} />)}
      {tile(
        links.nodes(),
        t('nodes'),
        known && totalOf(items, 'nodeCount'),
        missing.length > 0
          ? t('notCounted', { count: missing.length })
          : t('inPools', { count: items.length }),
      )}
      {tile(
        links.nodes({ tainted: true }),
        t('taints'),
        known && taints.length,
        t('evicting', { count: taints.filter(({ effect }) => effect === 'NoExecute').length }),
      )}
      {tile(links.nodes(), t('oddNodes'), known && totalOf(items, 'oddCount'), t('unlikeTheirPool'))}
    </div>
  );
}

function Freshness({ clusters }: Pick<TotalsProps, 'clusters'>): ReactNode {
  const t = useTranslations('fleet');
  const counted = (status: string): number => clusters.filter((cluster) => cluster.status === status).length;
  if (counted('not-recording') > 0)
    return <Status tone="bad">{t('notRecording', { count: counted('not-recording') })}</Status>;
  if (counted('unreachable') > 0)
    return <Status tone="bad">{t('unreachable', { count: counted('unreachable') })}</Status>;
  if (counted('syncing') > 0)
    return <Status tone="info">{t('syncing', { count: counted('syncing') })}</Status>;
  if (counted('live') === clusters.length) return <Status tone="good">{t('allLive')}</Status>;
  return t('liveAndSnapshots', { live: counted('live'), snapshots: counted('snapshot') });
}
