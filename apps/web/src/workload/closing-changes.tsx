import { Stack, Title } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import type { PendingPods } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useActorName } from '../history/change-parts';
import { TaintChip } from '../kit/chips';
import { Time } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Line, Lines } from '../verdict/line';
import { Kind } from '../verdict/names';

/** The changes in History that closed nodes which would otherwise take a Pending pod. */
export function ClosingChanges({ closedBy }: Pick<PendingPods, 'closedBy'>): ReactNode {
  const t = useTranslations('workload.pending');
  const actorOf = useActorName();
  if (closedBy.length === 0) return null;
  return (
    <Stack gap={4}>
      <Title order={3}>{t('history')}</Title>
      <Lines>
        {closedBy.map(({ change, taint, nodeCount }, index) => (
          <Line key={index} tone="warn" icon={IconHistory}>
            <span>
              {t.rich(taint ? 'tainted' : 'cordoned', {
                node: change.subject.name,
                others: nodeCount - 1,
                taint: () => taint && <TaintChip taint={taint} wrap linked />,
              })}{' '}
              <Link href={links.change(change.id)}>{t('openChange')}</Link>
            </span>
            <Kind>
              <Time at={change.at} /> · {[actorOf(change), change.reason].filter(Boolean).join(' · ')}
            </Kind>
          </Line>
        ))}
      </Lines>
    </Stack>
  );
}
