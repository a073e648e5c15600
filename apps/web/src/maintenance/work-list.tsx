import { Group, Text } from '@mantine/core';
import type { Maintenance } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Panel } from '../kit/page';
import { Time } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { isHeld } from '../plans/node-phase';
import { PlanStatus } from '../plans/plan-status';
import { Rows } from '../plans/preview/rows';
import { useMaintenance } from './use-maintenance';

const namesShown = 3;

/** The plans that are scheduled or under way. Absent without any. */
export function WorkList(): ReactNode {
  const t = useTranslations('maintenance');
  const { items } = useMaintenance();
  if (items.length === 0) return null;
  return (
    <Panel title={t('title')} flush>
      <Rows items={items} atFirst={3}>
        {(work) => <WorkRow work={work} />}
      </Rows>
    </Panel>
  );
}

function WorkRow({ work }: { readonly work: Maintenance }): ReactNode {
  const t = useTranslations('maintenance');
  const { planId, reason, status, cluster, nodes, nextWaveAt } = work;
  const held = nodes.filter(isHeld).map(({ name }) => name);
  const facts = [
    cluster,
    t(status === 'scheduled' ? 'nodes' : 'nodesLeft', { count: nodes.length }),
    held.length > 0 &&
      t('out', { names: held.slice(0, namesShown).join(', '), more: Math.max(0, held.length - namesShown) }),
  ];
  return (
    <Group gap="2px 12px">
      <PlanStatus status={status} />
      <Link href={links.plan(planId)}>{reason}</Link>
      <Text c="dimmed">{facts.filter(Boolean).join(' · ')}</Text>
      {nextWaveAt !== null && (
        <Text c="dimmed" ml={{ sm: 'auto' }}>
          {t.rich(status === 'scheduled' ? 'starts' : 'goesOn', {
            time: () => <Time at={nextWaveAt} exact />,
          })}
        </Text>
      )}
    </Group>
  );
}
