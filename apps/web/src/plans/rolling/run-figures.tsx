import { Progress } from '@mantine/core';
import { IconHelpCircle } from '@tabler/icons-react';
import type { Plan, RollingRun } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { toneIcons } from '../../kit/status';
import { useNow, useRelativeTime } from '../../kit/time';
import { Figures, type Figure } from './figures';

interface RunFiguresProps {
  readonly plan: Plan;
  readonly run: RollingRun;
  readonly downIsKnown: boolean;
}

export function RunFigures({ plan, run, downIsKnown }: RunFiguresProps): ReactNode {
  const t = useTranslations('planRun.figures');
  const format = useFormatter();
  const { progress, evicted, maxEvictions, impact } = plan;
  const done = progress.applied + progress.unchanged;
  const leftOut = progress.total - progress.pending - done;
  return (
    <Figures
      figures={[
        {
          name: t('done'),
          value: t('ofTotal', { count: done, total: progress.total }),
          note: (
            <>
              <Progress.Root size={6} flex={1} aria-hidden>
                {Object.entries({ good: done, muted: leftOut }).map(([colour, count]) => (
                  <Progress.Section
                    key={colour}
                    withAria={false}
                    value={(100 * count) / progress.total}
                    color={`var(--td-${colour})`}
                  />
                ))}
              </Progress.Root>
              {leftOut > 0 && t('leftOut', { count: leftOut })}
            </>
          ),
        },
        useDown(run, downIsKnown),
        {
          name: t('evicted'),
          value: format.number(evicted.count),
          note: t('ofAtMost', { count: maxEvictions ?? impact.counts.evictions }),
        },
        useEnd(plan, run),
      ]}
    />
  );
}

function useDown({ down, hiddenDown }: RollingRun, isKnown: boolean): Figure {
  const t = useTranslations('planRun.down');
  const count = down.length + hiddenDown;
  const surprises = down.filter(({ predicted }) => !predicted).length;
  const tone = surprises > 0 ? 'bad' : count > 0 || !isKnown ? 'warn' : undefined;
  const Icon = isKnown ? toneIcons[tone ?? 'good'] : IconHelpCircle;
  const note = (): string => {
    if (!isKnown) return t('maybe');
    if (surprises > 0) return t('surprises', { count: surprises });
    if (hiddenDown > 0) return t('someHidden', { count: hiddenDown });
    return t(count > 0 ? 'asPredicted' : 'ofMoved');
  };
  return {
    name: t('title'),
    tone,
    note: note(),
    value: (
      <>
        <Icon size={18} color={`var(--td-${tone ?? 'good'})`} aria-hidden />
        {isKnown ? t('count', { count }) : t('unknown')}
      </>
    ),
  };
}

function useEnd({ status, outcome }: Plan, { estimatedEnd }: RollingRun): Figure {
  const t = useTranslations('planRun.figures');
  const format = useFormatter();
  const relative = useRelativeTime();
  const now = useNow();
  if (estimatedEnd === null) {
    const why = status === 'paused' ? 'paused' : outcome ? 'stopping' : 'early';
    return { name: t('end'), value: '–', note: t(`noEnd.${why}`) };
  }
  const end = new Date(estimatedEnd);
  const isToday = end.toDateString() === new Date(now).toDateString();
  const day = !isToday && format.dateTime(end, { weekday: 'short', day: 'numeric', month: 'short' });
  return {
    name: t('end'),
    value: <time dateTime={estimatedEnd}>{format.dateTime(end, { timeStyle: 'short' })}</time>,
    note: [day, end.getTime() - now < 60_000 ? t('soon') : relative(estimatedEnd)]
      .filter(Boolean)
      .join(' · '),
  };
}
