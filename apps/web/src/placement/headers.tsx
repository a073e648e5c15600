import { Group, Pagination, Skeleton, Text, UnstyledButton } from '@mantine/core';
import { IconBarrierBlock, IconChevronLeft, IconChevronRight, IconCircleDashed } from '@tabler/icons-react';
import { unfoldedNodeLimit, type MatrixRow, type MatrixRowNow, type NodeGroup } from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import { memo, type ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { lookOfEffect } from '../kit/chips';
import { Tag } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { NotJudged, OtherScheduler } from '../verdict/fit-now';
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
  const { id, node, taints, nodeCount, unschedulable, emptyPool } = group;
  if (node !== null) {
    return (
      <Link href={links.node(view.filter.cluster, node)} className={classes.node} title={node}>
        {node}
      </Link>
    );
  }
  const taintLines = taints.slice(0, taintsShown).map(({ key, effect }, index) => {
    const { tone, icon: Icon } = lookOfEffect(effect);
    return (
      <span key={index} className={classes.taint} data-tone={tone}>
        <Icon size={11} role="img" aria-label={effect} />
        <code>{key.slice(key.indexOf('/') + 1)}</code>
        {index === taintsShown - 1 && taints.length > taintsShown && `+${taints.length - taintsShown}`}
      </span>
    );
  });
  const titled = (hint: string): string => [name, ...taints.map(formatTaint), hint].join('\n');
  if (emptyPool) {
    const hint = words(emptyPool.canGrow ? 'emptyPool.judgedAsNext' : 'emptyPool.cannotGrowHint');
    return (
      <div className={classes.group} title={titled(hint)}>
        <span className={classes.groupName}>
          <b>{name}</b> ×0
          <IconCircleDashed size={13} role="img" aria-label={words('emptyPool.noNode')} />
        </span>
        {taintLines}
      </div>
    );
  }
  const open = id === view.unfold;
  const Chevron = open ? IconChevronLeft : IconChevronRight;
  return (
    <UnstyledButton
      className={classes.group}
      aria-expanded={open}
      title={titled(t(open ? 'fold' : 'unfold'))}
      onClick={() => view.setUnfold(open ? '' : id)}
    >
      <span className={classes.groupName}>
        <b>{name}</b> ×{format.number(nodeCount)}
        {unschedulable && <IconBarrierBlock size={13} role="img" aria-label={words('cordoned')} />}
        <Chevron size={13} aria-hidden />
      </span>
      {taintLines}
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

interface WorkloadHeaderProps {
  readonly cluster: string;
  readonly row: MatrixRow | undefined;
  readonly now: MatrixRowNow | undefined;
}

export const WorkloadHeader = memo(function WorkloadHeader({
  cluster,
  row,
  now,
}: WorkloadHeaderProps): ReactNode {
  if (!row) return <Skeleton height={10} width="60%" aria-busy />;
  const notJudged = now?.notJudged ?? [];
  return (
    <div className={classes.workload}>
      <WorkloadLink cluster={cluster} workload={row} />
      <span className={classes.kind}>{row.kind}</span>
      {(row.idle || row.problems.length > 0 || row.scheduler !== null || notJudged.length > 0) && (
        <span className={classes.marks}>
          <RowMark row={row} notJudged={notJudged} />
        </span>
      )}
    </div>
  );
});

/** There is room for one. */
function RowMark({
  row,
  notJudged,
}: { readonly row: MatrixRow } & Pick<MatrixRowNow, 'notJudged'>): ReactNode {
  const t = useTranslations('placement');
  const sentence = useReason();
  if (row.problems.length > 0) return <Problems problems={row.problems.slice(0, 1)} />;
  if (row.idle) return <Tag>{t('idle')}</Tag>;
  if (row.scheduler !== null) return <OtherScheduler name={row.scheduler} />;
  return <NotJudged why={notJudged.map((part) => sentence(part)).join(' ')} />;
}
