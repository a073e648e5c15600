import type { Timeline } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import { useState, type PointerEvent, type ReactNode } from 'react';
import { Truncated } from '../../kit/truncated';
import { clock } from '../change-time';
import type { HistoryView } from '../use-history-view';
import { Gaps, Lane, Marks } from './lane';
import { percentOf, ticksOf } from './scale';
import classes from './timeline.module.css';

const tickFormats = {
  second: clock,
  minute: { ...clock, second: undefined },
  day: { month: 'short', day: 'numeric' },
} as const;
/** A shorter drag, as a part of the width, was meant as a click. */
const shortestDrag = 0.01;

export function TimelineChart({
  timeline,
  view,
}: {
  readonly timeline: Timeline;
  readonly view: HistoryView;
}): ReactNode {
  const t = useTranslations('history.timeline');
  const format = useFormatter();
  const [drag, setDrag] = useState<readonly [number, number] | null>(null);
  const scale = { from: Date.parse(timeline.from), to: Date.parse(timeline.to) };
  const ticks = ticksOf(scale).map((tick) => ({ ...tick, left: `${percentOf(scale, tick.at)}%` }));
  const [start = 0, end = 0] = drag?.toSorted((a, b) => a - b) ?? [];
  const instantAt = (part: number): string =>
    new Date(scale.from + part * (scale.to - scale.from)).toISOString();
  // With gaps hidden, the lanes still hatch what is not known.
  const gapClusters = view.filter.excludeType
    ? []
    : [...new Set(timeline.gaps.map(({ cluster }) => cluster))];
  return (
    <div className={classes.scroller} role="group" aria-label={t('chart')} tabIndex={0}>
      <div
        className={classes.chart}
        onPointerDown={(event) => {
          const part = partAt(event);
          if (
            event.button !== 0 ||
            event.pointerType === 'touch' ||
            part < 0 ||
            (event.target as Element).closest('a')
          )
            return;
          event.currentTarget.setPointerCapture(event.pointerId);
          setDrag([part, part]);
        }}
        onPointerMove={(event) => drag && setDrag([drag[0], Math.min(1, Math.max(0, partAt(event)))])}
        onPointerCancel={() => setDrag(null)}
        onPointerUp={() => {
          setDrag(null);
          if (end - start >= shortestDrag)
            view.setFilters({ since: instantAt(start), until: instantAt(end) });
        }}
      >
        <div className={classes.grid} data-grid aria-hidden>
          {ticks.map(({ at, left }) => (
            <i key={at} style={{ left }} />
          ))}
          {drag && (
            <div
              className={classes.selection}
              style={{ left: `${start * 100}%`, width: `${(end - start) * 100}%` }}
            />
          )}
        </div>
        <div className={classes.axis} aria-hidden>
          <div className={classes.track}>
            {ticks.map(({ at, unit, left }) => (
              <span key={at} style={{ left }}>
                {format.dateTime(at, tickFormats[unit])}
              </span>
            ))}
          </div>
        </div>
        <div className={classes.line}>
          <div className={classes.label}>{t('everything')}</div>
          <div className={classes.track}>
            <Marks marks={timeline.marks} scale={scale} filters={view.filters} />
          </div>
        </div>
        {gapClusters.map((cluster) => (
          <div key={cluster} className={classes.line}>
            <div className={classes.label}>
              <Truncated>{t('gapsIn', { cluster })}</Truncated>
            </div>
            <div className={classes.track}>
              <Gaps gaps={timeline.gaps.filter((gap) => gap.cluster === cluster)} scale={scale} />
            </div>
          </div>
        ))}
        {timeline.lanes.map((lane, index) => (
          <Lane
            key={index}
            lane={lane}
            gaps={timeline.gaps.filter((gap) => gap.cluster === lane.cluster)}
            scale={scale}
            filters={view.filters}
          />
        ))}
      </div>
    </div>
  );
}

/** Where the pointer is along the time axis: 0 at its start, 1 at its end. */
function partAt({ currentTarget, clientX }: PointerEvent): number {
  const { left = 0, width = 1 } = currentTarget.querySelector('[data-grid]')?.getBoundingClientRect() ?? {};
  return (clientX - left) / width;
}
