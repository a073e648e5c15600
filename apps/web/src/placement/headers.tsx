import { Group, Pagination, Skeleton, Text, UnstyledButton } from '@mantine/core';
import { IconBarrierBlock, IconChevronLeft, IconChevronRight } from '@tabler/icons-react';
import { unfoldedNodeLimit, type MatrixRow, type NodeGroup } from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import { memo, type ReactNode } from 'react';
import { lookOfEffect } from '../kit/chips';
import { Tag } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useGroupName, WorkloadLink } from '../verdict/names';
import { Problems } from '../verdict/problems';
import classes from './placement.module.css';
import type { MatrixView } from './use-matrix-view';

const taintsShown = 2;

interface GroupProps {
  readonly group: NodeGroup;
  readonly view: MatrixView;
}

export function GroupHeader({ group, view }: GroupProps): ReactNode {
  const t = useTranslations('placement');
  const words = useTranslations('verdict');
  const format = useFormatter();
  const name = useGroupName()(group);
  const { id, node, taints, nodeCount, unschedulable } = group;
  if (node !== null) {
    return (
      <Link href={links.node(view.filter.cluster, node)} className={classes.node} title={node}>
        {node}
      </Link>
    );
  }
  const open = id === view.unfold;
  const Chevron = open ? IconChevronLeft : IconChevronRight;
  return (
    <UnstyledButton
      className={classes.group}
      aria-expanded={open}
      title={[name, ...taints.map(formatTaint), t(open ? 'fold' : 'unfold')].join('\n')}
      onClick={() => view.setUnfold(open ? '' : id)}
    >
      <span className={classes.groupName}>
        <b>{name}</b> ×{format.number(nodeCount)}
        {unschedulable && <IconBarrierBlock size={13} role="img" aria-label={words('cordoned')} />}
        <Chevron size={13} aria-hidden />
      </span>
      {taints.slice(0, taintsShown).map(({ key, effect }, index) => {
        const { tone, icon: Icon } = lookOfEffect(effect);
        return (
          <span key={index} className={classes.taint} data-tone={tone}>
            <Icon size={11} role="img" aria-label={effect} />
            <code>{key.slice(key.indexOf('/') + 1)}</code>
            {index === taintsShown - 1 && taints.length > taintsShown && `+${taints.length - taintsShown}`}
          </span>
        );
      })}
    </UnstyledButton>
  );
}

/** A large group unfolds a page of nodes at a time. */
export function NodePager({ group, view }: GroupProps): ReactNode {
  const t = useTranslations('placement');
  const name = useGroupName()(group);
  const { firstNode } = view;
  const total = group.nodeCount;
  if (total <= unfoldedNodeLimit && firstNode === 0) return null;
  return (
    <Group gap="sm">
      <Text c="dimmed">
        {t('nodesShown', {
          name,
          first: firstNode + 1,
          last: Math.min(total, firstNode + unfoldedNodeLimit),
          total,
        })}
      </Text>
      <Pagination
        size="sm"
        withControls={false}
        total={Math.ceil(total / unfoldedNodeLimit)}
        value={Math.floor(firstNode / unfoldedNodeLimit) + 1}
        onChange={(page) => view.setUnfold(group.id, (page - 1) * unfoldedNodeLimit)}
      />
    </Group>
  );
}

export const WorkloadHeader = memo(function WorkloadHeader({
  cluster,
  row,
}: {
  readonly cluster: string;
  readonly row: MatrixRow | undefined;
}): ReactNode {
  const t = useTranslations('placement');
  if (!row) return <Skeleton height={10} width="60%" aria-busy />;
  return (
    <div className={classes.workload}>
      <WorkloadLink cluster={cluster} workload={row} />
      <span className={classes.kind}>{row.kind}</span>
      {(row.idle || row.problems.length > 0) && (
        <span className={classes.marks}>
          {row.problems.length > 0 ? (
            <Problems problems={row.problems.slice(0, 1)} />
          ) : (
            <Tag>{t('idle')}</Tag>
          )}
        </span>
      )}
    </div>
  );
});
