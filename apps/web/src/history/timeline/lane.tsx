import { Text } from '@mantine/core';
import { IconDoorExit } from '@tabler/icons-react';
import type { Timeline } from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { lookOfEffect, TaintChip } from '../../kit/chips';
import { useExactTime } from '../../kit/time';
import { Truncated } from '../../kit/truncated';
import { Link } from '../../navigation/link';
import { links, type Query } from '../../navigation/links';
import { useEnds } from '../change-time';
import { percentOf, stretchOf, type Scale } from './scale';
import classes from './timeline.module.css';

interface LaneProps {
  readonly lane: Timeline['lanes'][number];
  readonly gaps: Timeline['gaps'];
  readonly scale: Scale;
  readonly filters: Query;
}

export function Lane({ lane, gaps, scale, filters }: LaneProps): ReactNode {
  const t = useTranslations('history');
  const ends = useEnds();
  const { cluster, pool, node, nodeCount, knownFrom, marks, bands, bandCount } = lane;
  const own = { ...filters, cluster, ...(node === null ? { pool } : { node }) };
  const name = node ?? pool ?? t('noPool');
  return (
    <div className={classes.lane} role="group" aria-label={`${name} · ${cluster}`}>
      <div className={classes.line}>
        <div className={classes.label}>
          <Link href={links.history(own)}>
            <Truncated>{name}</Truncated>
          </Link>
          <Text component="span" size="xs" c="dimmed" flex="1 1 0" miw={48}>
            <Truncated>
              {node === null ? `${cluster} · ${t('timeline.nodes', { count: nodeCount })}` : cluster}
            </Truncated>
          </Text>
        </div>
        <div className={classes.track}>
          <Marks marks={marks} scale={scale} filters={own} />
        </div>
      </div>
      {bands.map(({ taint, spans }) => (
        <div key={formatTaint(taint)} className={classes.line}>
          <div className={classes.label}>
            <TaintChip taint={taint} linked wrap />
          </div>
          <div className={classes.track}>
            {spans.map((span) => {
              const share = t('timeline.share', { count: span.nodeCount, total: nodeCount });
              const text = `${t('fromTo', ends(span.from, span.to))}${node === null ? ` · ${share}` : ''}`;
              const partial = span.nodeCount < nodeCount;
              return (
                <div
                  key={span.from}
                  className={classes.span}
                  style={stretchOf(scale, span)}
                  data-tone={lookOfEffect(taint.effect).tone}
                  data-partial={partial || undefined}
                  role="img"
                  aria-label={text}
                  title={text}
                >
                  {partial && (
                    <span>
                      {span.nodeCount}/{nodeCount}
                    </span>
                  )}
                </div>
              );
            })}
          </div>
        </div>
      ))}
      {bandCount > bands.length && (
        <Text size="xs" c="dimmed" px={14}>
          {t('timeline.moreTaints', { count: bandCount - bands.length })}
        </Text>
      )}
      <div className={classes.unknown} aria-hidden>
        {[...gaps, ...(Date.parse(knownFrom) > scale.from ? [{ from: scale.from, to: knownFrom }] : [])].map(
          (gap) => (
            <i key={gap.from} className={classes.hatch} style={stretchOf(scale, gap)} />
          ),
        )}
      </div>
    </div>
  );
}

/** The list below has the same links, so these stay out of the tab order. */
export function Marks({
  marks,
  scale,
  filters,
}: Pick<LaneProps, 'scale' | 'filters'> & { readonly marks: Timeline['marks'] }): ReactNode {
  const t = useTranslations('history');
  const exact = useExactTime();
  return marks.map(({ from, to, changeId, changeCount, evictedCount, autoscaling }) => {
    const text = [
      exact(to),
      t('timeline.changes', { count: changeCount }),
      autoscaling && t('fold.autoscaling'),
      evictedCount > 0 && t('evicted', { count: evictedCount }),
    ]
      .filter(Boolean)
      .join(' · ');
    // Bands begin with their change, so the view must reach a little past the last one.
    const around = {
      since: new Date(Date.parse(from) - 1000).toISOString(),
      until: new Date(Date.parse(to) + 1000).toISOString(),
    };
    return (
      <Link
        key={changeId}
        href={changeCount === 1 ? links.change(changeId) : links.history({ ...filters, ...around })}
        className={classes.mark}
        style={{ left: `${percentOf(scale, to)}%` }}
        data-evicting={evictedCount > 0}
        data-autoscaling={autoscaling}
        tabIndex={-1}
        aria-label={text}
        title={text}
      >
        {evictedCount > 0 ? (
          <IconDoorExit size={14} aria-hidden />
        ) : (
          <i
            className={classes.dot}
            data-many={changeCount > 1 && !autoscaling}
            data-autoscaling={autoscaling}
          />
        )}
      </Link>
    );
  });
}

export function Gaps({ gaps, scale }: Pick<LaneProps, 'gaps' | 'scale'>): ReactNode {
  const t = useTranslations('history');
  const ends = useEnds();
  return gaps.map((gap) => {
    const times = ends(gap.from, gap.to);
    const text =
      gap.changeId === null ? t('timeline.openGap', times) : `${t('types.gap')} · ${t('fromTo', times)}`;
    return (
      <Link
        key={gap.from}
        href={gap.changeId === null ? links.cluster(gap.cluster) : links.change(gap.changeId)}
        className={`${classes.gap} ${classes.hatch}`}
        style={stretchOf(scale, gap)}
        tabIndex={-1}
        aria-label={text}
        title={text}
      />
    );
  });
}
