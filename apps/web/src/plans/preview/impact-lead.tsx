import { Text } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import { describeSeen, worstSeenFirst, type Impact, type Plan } from '@taintdeck/contract';
import { reason } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';
import { qualifiedName } from '../../kit/qualified-name';
import { toneIcons, type Tone } from '../../kit/status';
import { Time } from '../../kit/time';
import classes from './impact.module.css';
import { useStory } from './use-story';
import { WorkloadList } from './workload-list';

interface ImpactLeadProps {
  readonly impact: Impact;
  /** Given once the plan has started. */
  readonly aftermath?: Plan['aftermath'];
  readonly rolls?: boolean;
}

/** The answer in one sentence, the workloads behind it, and what keeps that from being the whole answer. */
export function ImpactLead({ impact, aftermath, rolls }: ImpactLeadProps): ReactNode {
  const t = useTranslations('planPreview');
  const sentence = useReason();
  const story = useStory(impact);
  const { tone, text, more } = story.headline;
  const { unknown, drainStuck, waitsOn } = impact;
  const stuck = waitsOn.flatMap(({ stuck: why, ...budget }) => (why ? { why, ...budget } : []));
  return (
    <>
      {aftermath ? (
        <Result aftermath={aftermath} predicted={`${text} ${more}`} />
      ) : (
        <Lead tone={tone} text={text}>
          {more && <Text>{more}</Text>}
          {rolls && tone !== 'good' && (
            <Text c="dimmed">{t('allBatches', { pending: impact.counts.pending ?? 0 })}</Text>
          )}
        </Lead>
      )}
      {drainStuck && (
        <Notice tone="bad" title={sentence(reason('section_stuck'))}>
          {stuck.map(({ why, ...budget }, index) => (
            <div key={index}>
              {qualifiedName(budget)} · {sentence(why)}
            </div>
          ))}
          {t('stuckHint')}
        </Notice>
      )}
      <WorkloadList story={story} aftermath={aftermath} />
      {unknown.length > 0 && (
        <Notice tone="warn" title={sentence(reason('section_unknown'))}>
          {unknown.map(({ cluster, reason: why }, index) => (
            <div key={index}>
              {cluster} · {sentence(why)}
            </div>
          ))}
        </Notice>
      )}
    </>
  );
}

interface LeadProps {
  readonly tone: Tone;
  readonly icon?: Icon;
  readonly text: string;
  readonly children?: ReactNode;
}

export function Lead({ tone, icon: Icon = toneIcons[tone], text, children }: LeadProps): ReactNode {
  return (
    <div className={classes.lead} data-tone={tone}>
      <Icon size={22} aria-hidden />
      <div>
        <p>{text}</p>
        {children}
      </div>
    </div>
  );
}

interface ResultProps {
  readonly aftermath: Plan['aftermath'];
  readonly predicted: string;
}

function Result({ aftermath, predicted }: ResultProps): ReactNode {
  const t = useTranslations('planPreview.aftermath');
  const sentence = useReason();
  const workloads = aftermath.flatMap((one) => one.workloads);
  const hidden = aftermath.reduce((sum, one) => sum + one.hidden, 0);
  const gaps = aftermath.flatMap(({ cluster, unknown }) =>
    unknown ? `${cluster} · ${sentence(unknown)}` : [],
  );
  const notes = [...gaps, ...(hidden > 0 ? [t('hidden', { count: hidden })] : [])].map((note) => (
    <Text key={note} c="dimmed">
      {note}
    </Text>
  ));
  const [asOf] = aftermath.flatMap((one) => one.asOf ?? []).sort();
  if (workloads.length === 0 || asOf === undefined) {
    return (
      <Lead tone="neutral" text={t('predicted', { text: predicted })}>
        {notes}
      </Lead>
    );
  }
  const count = workloads.length;
  const ready = workloads.filter(({ status }) => status === 'ready').length;
  const pending = workloads.reduce((sum, one) => sum + one.pending, 0);
  const allReady = ready === count && notes.length === 0;
  const settled = aftermath.every((one) => one.settled);
  const { tone } = describeSeen(workloads.toSorted(worstSeenFirst)[0]);
  return (
    <Lead
      tone={tone === 'good' && !allReady ? 'neutral' : tone}
      text={
        allReady
          ? t(settled ? 'allWereReady' : 'allReady', { count })
          : t(settled ? 'someWereReady' : 'someReady', { count, ready, pending })
      }
    >
      <Text c="dimmed">
        {t.rich(settled ? 'settled' : 'watching', { time: () => <Time at={asOf} exact={settled} /> })}
      </Text>
      {notes}
      <Text c="dimmed">{t('predicted', { text: predicted })}</Text>
    </Lead>
  );
}
