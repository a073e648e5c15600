import { UnstyledButton } from '@mantine/core';
import { IconChevronRight, IconProgress } from '@tabler/icons-react';
import { listChanges, type ChangeFilter, type HistoryEntry } from '@taintdeck/contract';
import { cordonTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { memo, useState, type ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { LoadMore } from '../kit/data-table';
import { QueryBoundary } from '../kit/query-boundary';
import { Status, Tag } from '../kit/status';
import { Time } from '../kit/time';
import { Truncated } from '../kit/truncated';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Aside, Evicted, What, Where, Who } from './change-parts';
import { ChangeList, type RowOptions } from './change-row';
import classes from './change-row.module.css';
import { ClockTime, useEnds } from './change-time';
import { Landed, LandingsUnknown } from './landings';
import { MaintainedNodes } from './maintained-nodes';
import { sameData } from './same-data';

interface FoldProps extends RowOptions {
  readonly entry: HistoryEntry;
  readonly filter: ChangeFilter;
}

const keysInRow = 3;

/** A plan's changes, a day's autoscaling, one outside edit of many nodes, or a node's flapping system taints, as one row that opens. */
export const FoldedRow = memo(function FoldedRow({ entry, filter, clock }: FoldProps): ReactNode {
  const t = useTranslations('history');
  const kit = useTranslations('kit');
  const sample = useTranslations('sample');
  const ends = useEnds();
  const [open, setOpen] = useState(false);
  const { change, changeCount, subjectCount, clusters, pools, firstAt, evictedCount, maintenance } = entry;
  const { planId, at } = change;
  const { autoscaling, landedCount, foldId } = entry;
  const isSweep = entry.fold === 'sweep';
  const keys =
    foldId !== null ? [] : entry.keys.filter((key) => maintenance === null || key !== cordonTaint.key);
  const title = useTitle(entry);
  const span = ends(
    change.earliestAt !== null && change.earliestAt < firstAt ? change.earliestAt : firstAt,
    at,
  );
  return (
    <li>
      <div className={classes.row} data-fold={entry.fold}>
        <Link href={permalinkOf(entry)} className={classes.when}>
          {clock ? <ClockTime at={at} /> : <Time at={at} />}
        </Link>
        <div className={classes.where}>
          {subjectCount === 1 ? (
            <Where change={change} />
          ) : (
            <>
              <Truncated>
                {t(maintenance === 'rolling' || foldId !== null ? 'fold.nodes' : 'fold.subjects', {
                  count: subjectCount,
                })}
              </Truncated>
              <Aside parts={[clusters.join(', '), pools.join(', ')]} />
            </>
          )}
        </div>
        <div className={classes.what}>
          <UnstyledButton className={classes.toggle} aria-expanded={open} onClick={() => setOpen(!open)}>
            <IconChevronRight size={14} aria-hidden />
            {title}
          </UnstyledButton>
          {isSweep && <What change={change} />}
          {entry.underWay && (
            <Status tone="info" icon={IconProgress}>
              {t('fold.underWay')}
            </Status>
          )}
          {keys.slice(0, keysInRow).map((key) => key && <Tag key={key}>{key}</Tag>)}
          {keys.length > keysInRow && <span>{kit('more', { count: keys.length - keysInRow })}</span>}
          <div className={classes.note}>
            <Evicted count={evictedCount} unknown={change.evictionsUnknown} />
            <Landed count={landedCount} />
            <LandingsUnknown count={landedCount} unknown={change.landings?.unknown ?? null} />
            {autoscaling && <span>{t('timeline.changes', { count: changeCount })}</span>}
            {span.from !== span.to && t('fromTo', span)}
          </div>
        </div>
        <div className={classes.who}>
          {autoscaling ? (
            <>
              {t('fold.controllers')}
              <Aside parts={[change.sample && sample('madeUp')]} />
            </>
          ) : (
            <Who
              change={
                entry.fold === 'flapping' ? { ...change, actor: { ...change.actor, name: null } } : change
              }
            />
          )}
        </div>
      </div>
      {open &&
        (maintenance !== null && planId !== null ? (
          <MaintainedNodes planId={planId} entry={entry} filter={filter} />
        ) : (
          <Unfolded entry={entry} filter={filter} clock={clock} />
        ))}
    </li>
  );
}, sameData);

function useTitle({ fold, changeCount, maintenance, autoscaling }: HistoryEntry): string {
  const t = useTranslations('history.fold');
  if (maintenance !== null) return t(maintenance === 'rolling' ? 'rolling' : 'evacuation');
  if (!autoscaling) return t(fold === 'flapping' || fold === 'sweep' ? fold : 'plan', { count: changeCount });
  const { joined, left } = autoscaling;
  if (joined > 0) return t(left > 0 ? 'joinedAndLeft' : 'joined', { joined, left });
  return left > 0 ? t('left', { left }) : t('autoscaling');
}

function permalinkOf({ change, clusters, foldId, firstAt }: HistoryEntry): string {
  if (change.planId !== null) return links.plan(change.planId);
  const flapping = foldId === null && { node: change.subject.name, type: 'taints' };
  return links.history({ cluster: clusters, ...flapping, since: firstAt, until: change.at });
}

function membersOf({ change, foldId, firstAt }: HistoryEntry): ChangeFilter & { fold?: string } {
  if (foldId !== null) return { fold: foldId };
  const { planId, cluster, subject, at } = change;
  const own =
    planId === null ? { cluster, clusters: undefined, node: subject.name, type: ['taints'] } : { planId };
  return { ...own, since: firstAt, until: at, withGaps: undefined };
}

function Unfolded({ entry, filter, clock }: FoldProps): ReactNode {
  const pages = usePages(
    listChanges,
    { ...filter, ...membersOf(entry), limit: 50 },
    { topics: ['changes'], keepPrevious: true },
  );
  return (
    <div className={classes.unfolded}>
      <QueryBoundary query={pages}>
        {({ items }) => <ChangeList changes={items} clock={clock} />}
      </QueryBoundary>
      <LoadMore pages={pages} />
    </div>
  );
}
