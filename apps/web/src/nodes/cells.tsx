import { VisuallyHidden } from '@mantine/core';
import { IconCircleDashed } from '@tabler/icons-react';
import type { Node, Pool } from '@taintdeck/contract';
import { formatTaint, sameTaintIdentity, type Taint } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { lookOfEffect } from '../kit/chips';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import classes from './nodes.module.css';
import { departure } from './taint-columns';

export function TaintHeader({ taint }: { readonly taint: Taint }): ReactNode {
  const nameStart = taint.key.indexOf('/') + 1;
  return (
    <Link href={links.taint(taint.key)} className={classes.taintHeader} title={formatTaint(taint)}>
      <span className={classes.prefix}>{taint.key.slice(0, nameStart)}</span>
      <span>{taint.key.slice(nameStart)}</span>
      <span className={classes.effect} data-tone={lookOfEffect(taint.effect).tone}>
        {taint.effect}
      </span>
    </Link>
  );
}

interface CarriedProps {
  readonly column: Taint;
  readonly taints: readonly Taint[];
  readonly standsOut: boolean;
  /** Said to those who cannot see the mark. */
  readonly meaning: string;
  readonly children?: ReactNode;
}

function Carried({ column, taints, standsOut, meaning, children }: CarriedProps): ReactNode {
  const t = useTranslations('nodes');
  const { tone, icon: Icon } = lookOfEffect(column.effect);
  return (
    <span
      className={classes.mark}
      data-tone={tone}
      data-stands-out={standsOut}
      title={[...taints.slice(0, 10).map(formatTaint), meaning].join('\n')}
    >
      <Icon size={13} aria-hidden />
      <code>{taints.length > 1 ? t('values', { count: taints.length }) : taints[0]?.value}</code>
      {children}
      <VisuallyHidden>{meaning}</VisuallyHidden>
    </span>
  );
}

export function PoolCell({ pool, column }: { readonly pool: Pool; readonly column: Taint }): ReactNode {
  const t = useTranslations('nodes');
  const format = useFormatter();
  const carried = pool.taints.filter(({ taint }) => sameTaintIdentity(taint, column));
  if (carried.length === 0) return null;
  const count = carried.reduce((sum, { nodeCount }) => sum + nodeCount, 0);
  const partly = count < pool.nodeCount;
  return (
    <Carried
      column={column}
      taints={carried.map(({ taint }) => taint)}
      standsOut={partly || carried.length > 1}
      meaning={t('carriedBy', { count, total: pool.nodeCount })}
    >
      {partly && <b aria-hidden>{`${format.number(count)}/${format.number(pool.nodeCount)}`}</b>}
    </Carried>
  );
}

interface NodeCellProps {
  readonly node: Node;
  readonly pool: Pool | undefined;
  readonly column: Taint;
}

export function NodeCell({ node, pool, column }: NodeCellProps): ReactNode {
  const t = useTranslations('nodes');
  const departs = pool ? departure(node, pool, column) : null;
  if (departs === 'missing') {
    return (
      <span className={classes.mark} data-tone="neutral" data-stands-out title={t('missingHint')}>
        <IconCircleDashed size={13} aria-hidden />
        {t('missing')}
      </span>
    );
  }
  const taints = node.taints.filter((taint) => sameTaintIdentity(taint, column));
  if (taints.length === 0) return null;
  return (
    <Carried
      column={column}
      taints={taints}
      standsOut={departs !== null}
      meaning={t(departs ? 'unusualHint' : 'carried')}
    />
  );
}
