import { Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconEyeOff, IconHelpCircle } from '@tabler/icons-react';
import {
  describeSeen,
  workloadKey,
  worstSeenFirst,
  type Seen,
  type Fold,
  type ImpactStory,
  type Plan,
  type Story,
} from '@taintdeck/contract';
import { reason } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import { Status } from '../../kit/status';
import { FoldButton } from './fold-button';
import classes from './impact.module.css';
import { PodList } from './pod-list';
import { SubjectLink } from './subject-link';
import { useFirst } from './use-first';

const rowsAtFirst = 6;

interface Context extends Pick<ImpactStory, 'wordsOf'> {
  /** By workload, once the plan has started. */
  readonly seen?: ReadonlyMap<string, Seen>;
}

interface WorkloadListProps {
  readonly story: ImpactStory;
  readonly aftermath?: Plan['aftermath'];
}

/** Worst first. Those that come to no harm are folded into a row, unless they have not come back as predicted. */
export function WorkloadList({
  story: { harmed, hidden, folds, wordsOf },
  aftermath,
}: WorkloadListProps): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const sentence = useReason();
  if (harmed.length + folds.length === 0 && !hidden) return null;
  const seen = new Map(
    aftermath?.flatMap(({ cluster, workloads }) =>
      workloads.map((one) => [workloadKey({ ...one, cluster }), one] as const),
    ),
  );
  const context = { wordsOf, ...(seen.size > 0 && { seen }) };
  const surprises = ({ key }: Story): boolean => ['pending', 'missing'].includes(seen.get(key)?.status ?? '');
  const loud = [...harmed, ...folds.flatMap(({ stories }) => stories.filter(surprises))].sort((a, b) =>
    worstSeenFirst(seen.get(a.key), seen.get(b.key)),
  );
  return (
    <Panel title={sentence(reason('section_workloads'))} flush>
      <StoryRows stories={loud} context={context} />
      {hidden && (
        <div className={classes.row}>
          <Status tone="warn" icon={IconEyeOff}>
            {t('hidden')}
          </Status>
          <div className={classes.wide}>{sentence(hidden)}</div>
        </div>
      )}
      {folds.map((fold) => (
        <FoldRow key={fold.name} fold={fold} context={context} />
      ))}
    </Panel>
  );
}

function StoryRows({
  stories,
  context,
}: {
  readonly stories: readonly Story[];
  readonly context: Context;
}): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const first = useFirst(stories, rowsAtFirst);
  if (stories.length === 0) return null;
  return (
    <ul className={classes.stories}>
      {first.items.map((story) => (
        <StoryRow key={story.key} story={story} context={context} />
      ))}
      {first.hasMore && (
        <li className={classes.more}>
          <FoldButton open={false} onClick={first.loadMore}>
            {t('more', { count: stories.length - first.items.length })}
          </FoldButton>
        </li>
      )}
    </ul>
  );
}

function StoryRow({ story, context }: { readonly story: Story; readonly context: Context }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const sentence = useReason();
  const [open, { toggle }] = useDisclosure();
  const { cluster, kind, harm, tone, label, evicted, pods } = story;
  const followed = context.seen !== undefined && harm !== 'leaves' && evicted > 0;
  const seen = context.seen?.get(story.key);
  return (
    <li>
      <div className={classes.row}>
        {followed ? (
          <SeenStatus seen={seen} />
        ) : (
          <Status tone={tone} icon={harm === 'unsure' ? IconHelpCircle : undefined}>
            {sentence(label)}
          </Status>
        )}
        <div className={classes.subject}>
          <SubjectLink cluster={cluster} subject={story} /> <small>{`${kind} · ${cluster}`}</small>
        </div>
        {followed ? (
          <Result story={story} seen={seen} />
        ) : (
          <Prediction story={story} whole={open || pods.length === 0} />
        )}
        {pods.length > 0 && (
          <FoldButton open={open} onClick={toggle}>
            {t('pods', { count: evicted })}
          </FoldButton>
        )}
      </div>
      {open && <PodList story={story} wordsOf={context.wordsOf} />}
    </li>
  );
}

function SeenStatus({ seen }: { readonly seen: Seen | undefined }): ReactNode {
  const sentence = useReason();
  const { tone, label } = describeSeen(seen);
  return <Status tone={tone}>{sentence(label)}</Status>;
}

function useReady(): (steps: readonly (string | number)[]) => string {
  const sentence = useReason();
  return (steps) => (steps.length > 0 ? sentence(reason('story_ready', { steps: steps.join(' → ') })) : '');
}

/** Until the row is opened, the first reason stands for all. */
function Prediction({ story, whole }: { readonly story: Story; readonly whole: boolean }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const sentence = useReason();
  const ready = useReady();
  const { events, causes, certain, destinations } = story;
  const certainty = certain ? 'certain' : 'uncertain';
  const more = [...causes, destinations ?? []].flat().slice(0, whole ? undefined : 1);
  return (
    <>
      <div className={classes.ready} title={t('readyHint')}>
        {ready(story.ready)}
      </div>
      <div className={classes.why}>
        {events.map(sentence).join(' ')}
        {certain !== null && (
          <span className={classes.certainty} title={t(`${certainty}Hint`)}>
            {t(certainty)}
          </span>
        )}
        {more.length > 0 && <Text c="dimmed">{more.map(sentence).join(' ')}</Text>}
      </div>
    </>
  );
}

function Result({ story, seen }: { readonly story: Story; readonly seen: Seen | undefined }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const sentence = useReason();
  const ready = useReady();
  const predicted = t('predicted', { harm: sentence(story.label), ready: ready(story.ready) });
  return (
    <>
      <div className={classes.ready}>{seen && ready([seen.ready])}</div>
      <div className={classes.why}>
        {seen?.why && <Text>{sentence(seen.why)}</Text>}
        <Text c="dimmed">{[predicted, ...story.events.map(sentence)].join(' ')}</Text>
      </div>
    </>
  );
}

function FoldRow({ fold, context }: { readonly fold: Fold; readonly context: Context }): ReactNode {
  const t = useTranslations('planPreview.aftermath');
  const sentence = useReason();
  const [open, { toggle }] = useDisclosure();
  const { tone, label, subject, text, count, stories } = fold;
  const [worst] = stories.flatMap(({ key }) => context.seen?.get(key) ?? []).sort(worstSeenFirst);
  // The worst of several may be one pod's trouble, which has a row of its own above.
  const alike = stories.every(({ key }) => context.seen?.get(key)?.status === worst?.status);
  return (
    <div className={classes.group}>
      <div className={classes.row}>
        {worst && alike ? (
          <SeenStatus seen={worst} />
        ) : (
          <Status tone={worst ? 'neutral' : tone}>{worst ? t('mixed') : sentence(label)}</Status>
        )}
        <div className={classes.subject}>
          <FoldButton open={open} onClick={toggle}>
            {sentence(subject)}
          </FoldButton>
        </div>
        <div className={classes.summary}>
          {context.seen ? <Text c="dimmed">{t('predicted', { text: sentence(text) })}</Text> : sentence(text)}
        </div>
      </div>
      {open && <StoryRows stories={stories} context={context} />}
      {open && count > stories.length && (
        <div className={classes.more}>
          {sentence(reason('story_unlisted', { count: count - stories.length }))}
        </div>
      )}
    </div>
  );
}
