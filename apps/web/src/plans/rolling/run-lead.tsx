import { Text } from '@mantine/core';
import { IconClock, IconProgress } from '@tabler/icons-react';
import type { Plan } from '@taintdeck/contract';
import { useLocale, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { useExactTime } from '../../kit/time';
import { isHeld } from '../node-phase';
import { Lead } from '../preview/impact-lead';
import { Banner } from './banner';
import { staysClosed } from './batches';
import { PausedActions } from './paused-actions';

/** Where a rolling plan that has started stands, in one sentence. */
export function RunLead({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planRun.lead');
  const sentence = useReason();
  const { status, run, outcome, steps, progress } = plan;
  const held = steps.filter(isHeld).length;
  const why = outcome && <Text>{sentence(outcome)}</Text>;
  const doing = useDoing(plan);

  if (status === 'paused') {
    return (
      <Banner
        tone={outcome?.code === 'paused_by' ? 'warn' : 'bad'}
        text={t('paused', { held })}
        actions={<PausedActions plan={plan} />}
      >
        {why}
        <Text>{t('whilePaused')}</Text>
      </Banner>
    );
  }
  if (!run) {
    const { applied, unchanged, total } = progress;
    const done = applied + unchanged;
    const keepsEdit = plan.actions.some(({ name }) => name === 'revert');
    const closed = steps.filter(staysClosed).length;
    const allBack = done === total && closed === 0;
    const isClean = status === 'applied' || status === 'cancelled';
    return (
      <Lead
        tone={!isClean || keepsEdit ? 'bad' : allBack ? 'good' : 'neutral'}
        text={t(allBack ? 'allDone' : status === 'applied' ? 'finished' : 'stopped', { done, total })}
      >
        {why}
        {closed > 0 && <Text>{t('closed', { count: closed })}</Text>}
        {keepsEdit && <Text>{t('keepsEdit')}</Text>}
      </Lead>
    );
  }
  const surprises = run.down.filter(({ predicted }) => !predicted).length;
  if (surprises > 0) {
    return (
      <Banner tone="bad" text={t('surprise', { count: surprises })}>
        <Text>{doing}</Text>
        {why}
      </Banner>
    );
  }
  return (
    <div role="status">
      <Lead tone="info" icon={plan.nextWaveAt === null ? IconProgress : IconClock} text={doing}>
        {why}
      </Lead>
    </div>
  );
}

function useDoing({ steps, outcome, nextWaveAt, wave, waveCount, rolling }: Plan): string {
  const t = useTranslations('planRun.lead');
  const locale = useLocale();
  const exactly = useExactTime();
  const held = steps.filter(isHeld);
  const batch = { number: wave + 1, total: waveCount };
  if (outcome) return t('stopping', { held: held.length });
  if (nextWaveAt !== null) return t('window', { ...batch, time: exactly(nextWaveAt) });
  if (held.length === 0) return t('between', batch);
  const clauses = (['emptying', 'out', 'returning'] as const).flatMap((name) => {
    const count = held.filter(({ phase }) => phase === name).length;
    return count > 0 ? t(`phases.${name}`, { count, until: rolling?.until ?? 'time' }) : [];
  });
  return t('batch', {
    ...batch,
    clauses: locale === 'zh' ? clauses.join('，') : new Intl.ListFormat(locale).format(clauses),
  });
}
