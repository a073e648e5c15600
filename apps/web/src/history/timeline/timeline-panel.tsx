import { SegmentedControl, Text } from '@mantine/core';
import { IconDoorExit } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { useUrlState } from '../../navigation/use-url-state';
import type { HistoryView } from '../use-history-view';
import { TimelineChart } from './timeline-chart';
import classes from './timeline.module.css';
import { useTimeline } from './use-timeline';

export function TimelinePanel({ view }: { readonly view: HistoryView }): ReactNode {
  const t = useTranslations('history.timeline');
  const [chosen, choose] = useUrlState({ lanes: '' });
  const natural = (view.filter.pool ?? view.filter.node) ? 'node' : 'pool';
  const lanes = chosen.lanes === 'pool' || chosen.lanes === 'node' ? chosen.lanes : natural;
  const query = useTimeline(view, lanes);
  const { data, error } = query;
  // The list below says that there is nothing, or why it cannot be shown.
  if (data ? data.marks.length + data.gaps.length === 0 : error) return null;
  return (
    <Panel
      title={t('title')}
      flush
      actions={
        <SegmentedControl
          size="xs"
          aria-label={t('lanes')}
          data={(['pool', 'node'] as const).map((value) => ({ value, label: t(`by.${value}`) }))}
          value={lanes}
          onChange={(value) => choose({ lanes: value === natural ? '' : value })}
        />
      }
    >
      <QueryBoundary query={query}>
        {(timeline) => (
          <>
            <TimelineChart timeline={timeline} view={view} />
            <div className={classes.legend}>
              <span>
                <i className={classes.dot} />
                {t('legend.change')}
              </span>
              {timeline.marks.some(({ autoscaling }) => autoscaling) && (
                <span>
                  <i className={classes.dot} data-autoscaling />
                  {t('legend.autoscaling')}
                </span>
              )}
              <span>
                <IconDoorExit size={13} color="var(--td-bad)" aria-hidden />
                {t('legend.eviction')}
              </span>
              <span>
                <i className={classes.swatch} data-tone="neutral" />
                {t('legend.all')}
              </span>
              <span>
                <i className={classes.swatch} data-tone="neutral" data-partial />
                {t('legend.some')}
              </span>
              <span>
                <i className={classes.hatch} />
                {t('legend.gap')}
              </span>
              <Text component="span" inherit ml="auto">
                {[
                  timeline.laneCount > timeline.lanes.length &&
                    t('busiest', { shown: timeline.lanes.length, count: timeline.laneCount }),
                  timeline.partial && t('partial'),
                ]
                  .filter(Boolean)
                  .join(' ')}{' '}
                <span className={classes.dragHint}>{t('dragHint')}</span>
              </Text>
            </div>
          </>
        )}
      </QueryBoundary>
    </Panel>
  );
}
