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
import { Truncated } from '../kit/truncated';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Aside, Evicted, Where, Who } from './change-parts';
import { ChangeList } from './change-row';
import classes from './change-row.module.css';
import { ClockTime, useEnds } from './change-time';
import { MaintainedNodes } from './maintained-nodes';
import { sameData } from './same-data';

interface FoldProps {
  readonly entry: HistoryEntry;
  readonly filter: ChangeFilter;
}

const keysInRow = 3;

/** A plan's changes, or a node's flapping system taints, as one row that opens. */
export const FoldedRow = memo(function FoldedRow({ entry, filter }: FoldProps): ReactNode {
  const t = useTranslations('history');
  const kit = useTranslations('kit');
  const ends = useEnds();
  const [open, setOpen] = useState(false);
  const { change, changeCount, subjectCount, clusters, pools, firstAt, evictedCount, maintenance } = entry;
  const { planId, at } = change;
  const keys = entry.keys.filter((key) => maintenance === null || key !== cordonTaint.key);
  const title =
    maintenance === null
      ? t(planId === null ? 'fold.flapping' : 'fold.plan', { count: changeCount })
      : t(maintenance === 'rolling' ? 'fold.rolling' : 'fold.evacuation');
  const { cluster, node } = membersOf(entry);
  const permalink =
    planId === null
      ? links.history({ cluster, node, type: 'taints', since: firstAt, until: at })
      : links.plan(planId);
  const span = ends(
    change.earliestAt !== null && change.earliestAt < firstAt ? change.earliestAt : firstAt,
    at,
  );
  return (
    <li>
      <div className={classes.row}>
        <Link href={permalink} className={classes.when}>
          <ClockTime at={at} />
        </Link>
        <div className={classes.where}>
          {subjectCount === 1 ? (
            <Where change={change} />
          ) : (
            <>
              <Truncated>
                {t(maintenance === 'rolling' ? 'fold.nodes' : 'fold.subjects', { count: subjectCount })}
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
          {entry.underWay && (
            <Status tone="info" icon={IconProgress}>
              {t('fold.underWay')}
            </Status>
          )}
          {keys.slice(0, keysInRow).map((key) => key && <Tag key={key}>{key}</Tag>)}
          {keys.length > keysInRow && <span>{kit('more', { count: keys.length - keysInRow })}</span>}
          <div className={classes.note}>
            <Evicted count={evictedCount} unknown={change.evictionsUnknown} />
            {span.from !== span.to && t('fromTo', span)}
          </div>
        </div>
        <div className={classes.who}>
          <Who change={planId === null ? { ...change, actor: { ...change.actor, name: null } } : change} />
        </div>
      </div>
      {open &&
        (maintenance !== null && planId !== null ? (
          <MaintainedNodes planId={planId} entry={entry} filter={filter} />
        ) : (
          <Unfolded entry={entry} filter={filter} />
        ))}
    </li>
  );
}, sameData);

function membersOf({ change: { planId, cluster, subject } }: HistoryEntry): ChangeFilter {
  return planId === null
    ? { cluster, clusters: undefined, node: subject.name, type: ['taints'] }
    : { planId };
}

function Unfolded({ entry, filter }: FoldProps): ReactNode {
  const during = { since: entry.firstAt, until: entry.change.at, withGaps: undefined };
  const pages = usePages(
    listChanges,
    { ...filter, ...membersOf(entry), ...during, limit: 50 },
    { topics: ['changes'], keepPrevious: true },
  );
  return (
    <div className={classes.unfolded}>
      <QueryBoundary query={pages}>{({ items }) => <ChangeList changes={items} clock />}</QueryBoundary>
      <LoadMore pages={pages} />
    </div>
  );
}
