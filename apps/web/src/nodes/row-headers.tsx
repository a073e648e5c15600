import { Button, Checkbox, Skeleton, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconBarrierBlock, IconChevronDown, IconChevronRight, IconEqualNot } from '@tabler/icons-react';
import type { Node, Pool } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { ClusterStatus } from '../kit/cluster-status';
import { Status } from '../kit/status';
import { Truncated } from '../kit/truncated';
import { NodeWorkMark } from '../maintenance/node-work';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import classes from './nodes.module.css';
import { totalOf } from './row-layout';
import type { NodesView } from './use-nodes-view';

interface PoolsProps {
  readonly view: NodesView;
  readonly pools: readonly Pool[];
}

function PoolsCheckbox({ view, pools, label }: PoolsProps & { readonly label: string }): ReactNode {
  const tick = view.selection.tickOf(pools);
  return (
    <Checkbox
      aria-label={label}
      checked={tick === 'all'}
      indeterminate={tick === 'some'}
      onChange={() => view.select(view.selection.toggledPools(pools))}
    />
  );
}

export function Corner({ view, pools, anyFolded }: PoolsProps & { readonly anyFolded: boolean }): ReactNode {
  const t = useTranslations('nodes');
  return (
    <div className={classes.rowHeader}>
      <PoolsCheckbox view={view} pools={pools} label={t('selectAll')} />
      <span className={classes.count}>{t('corner')}</span>
      <Button
        variant="subtle"
        size="compact-xs"
        fz="xs"
        ml="auto"
        flex="none"
        onClick={() => view.setAllOpen(anyFolded)}
      >
        {t(anyFolded ? 'unfoldAll' : 'foldAll')}
      </Button>
    </div>
  );
}

export function ClusterHeader({
  view,
  pools,
  cluster: name,
}: PoolsProps & { readonly cluster: string }): ReactNode {
  const t = useTranslations('nodes');
  const cluster = useClusters().items.find((one) => one.name === name);
  return (
    <div className={classes.rowHeader}>
      <PoolsCheckbox view={view} pools={pools} label={t('selectCluster', { name })} />
      <Link href={links.cluster(name)} className={classes.cluster}>
        <Truncated>{name}</Truncated>
      </Link>
      <span className={classes.count}>{t('nodeCount', { count: totalOf(pools, 'nodeCount') })}</span>
      <span className={classes.marks}>
        {cluster && view.filter.at === undefined && <ClusterStatus cluster={cluster} />}
      </span>
    </div>
  );
}

interface PoolHeaderProps {
  readonly view: NodesView;
  readonly pool: Pool;
  readonly whole: Pool | undefined;
  readonly open: boolean;
}

export function PoolHeader({ view, pool, whole = pool, open }: PoolHeaderProps): ReactNode {
  const t = useTranslations('nodes');
  const name = pool.name ?? t('noPool');
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <div className={classes.rowHeader}>
      <PoolsCheckbox view={view} pools={[pool]} label={t('selectPool', { name, cluster: pool.cluster })} />
      <UnstyledButton className={classes.fold} aria-expanded={open} onClick={() => view.setOpen(pool, !open)}>
        <Chevron size={14} aria-hidden />
        <Truncated>{name}</Truncated>
        <span className={classes.count}>
          {whole.nodeCount === pool.nodeCount
            ? t('nodeCount', { count: pool.nodeCount })
            : t('someNodes', { count: pool.nodeCount, total: whole.nodeCount })}
        </span>
      </UnstyledButton>
      <span className={classes.marks}>
        {pool.cordonedCount > 0 && (
          <Mark kind="cordoned">{t('cordonedCount', { count: pool.cordonedCount })}</Mark>
        )}
        {pool.oddCount > 0 && <Mark kind="odd">{t('oddCount', { count: pool.oddCount })}</Mark>}
      </span>
    </div>
  );
}

export function NodeHeader({
  view,
  node,
}: {
  readonly view: NodesView;
  readonly node: Node | undefined;
}): ReactNode {
  const t = useTranslations('nodes');
  const kit = useTranslations('kit');
  if (node === undefined) {
    return (
      <div className={classes.rowHeader} aria-busy>
        <VisuallyHidden>{kit('loading')}</VisuallyHidden>
        <Skeleton height={10} width="55%" ml={50} animate={false} />
      </div>
    );
  }
  return (
    <div className={classes.rowHeader}>
      <Checkbox
        aria-label={t('selectNode', { name: node.name })}
        checked={view.selection.hasNode(node)}
        onChange={() => view.select(view.selection.toggledNode(node))}
      />
      <Link href={links.node(node.cluster, node.name)} className={classes.node}>
        <Truncated>{node.name}</Truncated>
      </Link>
      <span className={classes.marks}>
        <NodeWorkMark cluster={node.cluster} name={node.name} className={classes.work}>
          {node.unschedulable && <Mark kind="cordoned">{t('cordoned')}</Mark>}
        </NodeWorkMark>
        {node.odd && <Mark kind="odd">{t('odd')}</Mark>}
      </span>
    </div>
  );
}

function Mark({
  kind,
  children,
}: {
  readonly kind: 'odd' | 'cordoned';
  readonly children: string;
}): ReactNode {
  const t = useTranslations('nodes');
  const look =
    kind === 'odd'
      ? ({ tone: 'warn', icon: IconEqualNot } as const)
      : ({ tone: 'neutral', icon: IconBarrierBlock } as const);
  return (
    <Status {...look} title={t(`${kind}Hint`)}>
      <span className={classes.markText}>{children}</span>
    </Status>
  );
}
