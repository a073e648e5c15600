import { Anchor } from '@mantine/core';
import { getPlanHistory, type ChangeFilter, type HistoryEntry, type PlanTarget } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';
import { useFormatter, useTranslations } from 'next-intl';
import { memo, useState, type ReactNode } from 'react';
import { usePages } from '../api/use-operation';
import { LoadMore } from '../kit/data-table';
import { QueryBoundary } from '../kit/query-boundary';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Evicted, What, Where } from './change-parts';
import rowClasses from './change-row.module.css';
import { ClockTime } from './change-time';
import { LandedNote } from './landings';
import classes from './maintained-nodes.module.css';
import { sameData } from './same-data';

interface NodesProps {
  readonly planId: string;
  readonly entry: HistoryEntry;
  readonly filter: ChangeFilter;
}

const podsAtFirst = 6;

/** What an evacuation or a rolling plan did, node by node in the order in which it took them. */
export function MaintainedNodes({ planId, entry, filter }: NodesProps): ReactNode {
  const format = useFormatter();
  const { planId: _chosen, ...others } = filter;
  const pages = usePages(
    getPlanHistory,
    { ...others, id: planId, limit: 50 },
    { topics: ['changes'], keepPrevious: true },
  );
  const days = groupBy(pages.items, ({ changes }) => dayOf(changes[0]?.at ?? entry.firstAt));
  const isOneDay = dayOf(entry.firstAt) === dayOf(entry.change.at);
  return (
    <div className={rowClasses.unfolded}>
      <QueryBoundary query={pages}>
        {() =>
          [...days].map(([day, targets]) => (
            <div key={day}>
              {!isOneDay && (
                <h4 className={rowClasses.day}>{format.dateTime(new Date(day), { dateStyle: 'full' })}</h4>
              )}
              <ul className={rowClasses.list}>
                {targets.map((target) => (
                  <NodeRow key={target.changes[0]?.id} target={target} />
                ))}
              </ul>
            </div>
          ))
        }
      </QueryBoundary>
      <LoadMore pages={pages} />
    </div>
  );
}

const NodeRow = memo(function NodeRow({ target: { changes } }: { readonly target: PlanTarget }): ReactNode {
  const format = useFormatter();
  const [first] = changes;
  if (!first) return null;
  return (
    <li className={classes.node}>
      <div className={classes.where}>
        <Where change={first} />
      </div>
      <div className={classes.changes}>
        {changes.map((change) => (
          <div key={change.id} className={classes.change}>
            <Link href={links.change(change.id)} className={rowClasses.when}>
              {change.earliestAt !== null && <span aria-hidden>≤ </span>}
              <ClockTime at={change.at} />
            </Link>
            <div className={rowClasses.what}>
              <What change={change} />
              {dayOf(change.at) !== dayOf(first.at) && (
                <span className={classes.dimmed}>
                  {format.dateTime(new Date(change.at), { month: 'short', day: 'numeric' })}
                </span>
              )}
              <LandedNote change={change} />
            </div>
          </div>
        ))}
      </div>
      <Pods pods={changes.flatMap(({ evicted }) => evicted)} />
    </li>
  );
}, sameData);

function Pods({ pods }: { readonly pods: PlanTarget['changes'][number]['evicted'] }): ReactNode {
  const t = useTranslations('history');
  const kit = useTranslations('kit');
  const [all, setAll] = useState(false);
  const shown = all ? pods : pods.slice(0, podsAtFirst);
  return (
    <div className={classes.pods}>
      {pods.length === 0 && <span className={classes.dimmed}>{t('fold.noPods')}</span>}
      <Evicted count={pods.length} unknown={false} />
      {shown.map(({ namespace, name, at }) => (
        <span key={`${namespace}/${name} ${at}`}>
          <span className={classes.dimmed}>{namespace}/</span>
          {name}
        </span>
      ))}
      {shown.length < pods.length && (
        <Anchor component="button" inherit onClick={() => setAll(true)}>
          {kit('more', { count: pods.length - shown.length })}
        </Anchor>
      )}
    </div>
  );
}

function dayOf(instant: string): string {
  return new Date(instant).toDateString();
}
