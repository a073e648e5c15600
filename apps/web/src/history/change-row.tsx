import type { Change } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { memo, type ReactNode } from 'react';
import { Time } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { Evicted, What, Where, Who } from './change-parts';
import classes from './change-row.module.css';
import { ClockTime, Interval } from './change-time';
import { LandedNote } from './landings';
import { sameData } from './same-data';

export interface RowOptions {
  /** The time of day, for a list that names the day itself. Otherwise, how long ago. */
  readonly clock?: boolean;
}

const podsInRow = 3;

export function ChangeList({
  changes,
  clock,
}: RowOptions & { readonly changes: readonly Change[] }): ReactNode {
  return (
    <ul className={classes.list}>
      {changes.map((change) => (
        <ChangeRow key={change.id} change={change} clock={clock} />
      ))}
    </ul>
  );
}

/** When, where, what and who. */
export const ChangeRow = memo(function ChangeRow({
  change,
  clock,
}: RowOptions & { readonly change: Change }): ReactNode {
  const kit = useTranslations('kit');
  const { id, at, type, earliestAt, evicted, evictedCount } = change;
  const pods = evicted.slice(0, podsInRow).map(({ namespace, name }) => `${namespace}/${name}`);
  return (
    <li className={classes.row} data-type={type}>
      <Link href={links.change(id)} className={classes.when}>
        {earliestAt !== null && type !== 'gap' && <span aria-hidden>≤ </span>}
        {clock ? <ClockTime at={at} /> : <Time at={at} />}
      </Link>
      <div className={classes.where}>
        <Where change={change} />
      </div>
      <div className={classes.what}>
        <What change={change} />
        {earliestAt !== null && (
          <div className={classes.note}>
            <Interval change={change} />
          </div>
        )}
        {(evictedCount > 0 || change.evictionsUnknown) && (
          <div className={classes.note}>
            <Evicted count={evictedCount} unknown={change.evictionsUnknown} />
            <span>{pods.join(', ')}</span>
            {evictedCount > pods.length && (
              <Link href={links.change(id)}>{kit('more', { count: evictedCount - pods.length })}</Link>
            )}
          </div>
        )}
        <LandedNote change={change} />
      </div>
      <div className={classes.who}>
        <Who change={change} />
      </div>
    </li>
  );
}, sameData);
