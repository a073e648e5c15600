import { IconCamera, IconDatabaseOff, IconPlugConnectedX, IconRefresh, type Icon } from '@tabler/icons-react';
import type { Cluster } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status, type Tone } from './status';

const looks = {
  live: { tone: 'good' },
  partial: { tone: 'warn' },
  replaced: { tone: 'bad' },
  syncing: { tone: 'info', icon: IconRefresh },
  unreachable: { tone: 'bad', icon: IconPlugConnectedX },
  'not-recording': { tone: 'bad', icon: IconDatabaseOff },
  snapshot: { tone: 'neutral', icon: IconCamera },
  sample: { tone: 'neutral', icon: IconCamera },
} satisfies Record<string, { tone: Tone; icon?: Icon }>;

function conditionOf({ status, source, replaced, unreadable, setAside }: Cluster): keyof typeof looks | null {
  if (status === 'unreachable' || status === 'syncing' || status === 'not-recording') return status;
  if (status === 'snapshot') return source === 'sample' ? 'sample' : 'snapshot';
  if (status !== 'live') return null;
  if (replaced) return 'replaced';
  return unreadable.length + setAside.length > 0 ? 'partial' : 'live';
}

export function ClusterStatus({
  cluster,
  pill,
}: {
  readonly cluster: Cluster;
  readonly pill?: boolean;
}): ReactNode {
  const t = useTranslations('kit.clusterStatus');
  const condition = conditionOf(cluster);
  return (
    <Status {...(condition ? looks[condition] : { tone: 'neutral' })} pill={pill}>
      {condition ? t(condition) : cluster.status}
    </Status>
  );
}
