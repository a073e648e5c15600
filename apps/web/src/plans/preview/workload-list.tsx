import { Text, UnstyledButton } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconChevronDown, IconChevronRight, IconHelpCircle } from '@tabler/icons-react';
import {
  destinationsOf,
  storiesOf,
  workloadKey,
  type Impact,
  type Plan,
  type Story,
  type WorkloadHarm,
} from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import { Status, type Tone } from '../../kit/status';
import { TwoLines } from '../two-lines';
import { bySeverity, SeenStatus, type Seen } from './aftermath';
import classes from './impact.module.css';
import { PodList } from './pod-list';
import { Rows } from './rows';
import { SubjectLink } from './subject-link';

const tones: Record<WorkloadHarm, Tone> = {
  down: 'bad',
  'briefly-down': 'bad',
  degraded: 'warn',
  unsure: 'warn',
  moves: 'good',
  leaves: 'neutral',
};

const quietHarms = ['moves', 'leaves'] as const;

interface Context {
  readonly simulated: boolean;
  /** By workload, once the plan has started. */
  readonly seen?: ReadonlyMap<string, Seen>;
}

interface WorkloadListProps {
  readonly impact: Impact;
  readonly aftermath?: Plan['aftermath'];
}

/** Worst first. Those that come to no harm are folded into a line, unless they have not come back as predicted. */
export function WorkloadList({ impact, aftermath }: WorkloadListProps): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const stories = storiesOf(impact);
  if (stories.length === 0) return null;
  const seen = new Map(
    aftermath?.flatMap(({ cluster, workloads }) =>
      workloads.map((one) => [workloadKey({ ...one, cluster }), one] as const),
    ),
  );
  const context = { simulated: impact.counts.pending !== null, ...(seen.size > 0 && { seen }) };
  const isQuiet = ({ key, harm }: Story): boolean =>
    quietHarms.some((quiet) => quiet === harm) &&
    !['pending', 'missing'].includes(seen.get(key)?.status ?? '');
  const loud = stories
    .filter((story) => !isQuiet(story))
    .sort((a, b) => bySeverity(seen.get(a.key), seen.get(b.key)));
  return (
    <Panel
      title={t('title')}
      description={context.simulated && t(seen.size > 0 ? 'hintAfter' : 'hint')}
      flush
    >
      {loud.length > 0 && <StoryRows stories={loud} context={context} />}
      {quietHarms.map((harm) => (
        <QuietGroup
          key={harm}
          harm={harm}
          stories={stories.filter((story) => story.harm === harm && isQuiet(story))}
          context={context}
        />
      ))}
    </Panel>
  );
}

interface GroupProps {
  readonly stories: readonly Story[];
  readonly context: Context;
}

function StoryRows({ stories, context }: GroupProps): ReactNode {
  return (
    <Rows items={stories} atFirst={12}>
      {(story) => <StoryRow key={story.key} story={story} context={context} />}
    </Rows>
  );
}

function usePlaces(): (destinations: Story['destinations']) => string {
  const t = useTranslations('planPreview.workloads');
  return (destinations) => destinations.map(({ pool, pods }) => `${pool ?? t('noPool')} ×${pods}`).join(', ');
}

function Harm({ harm }: { readonly harm: WorkloadHarm }): ReactNode {
  const t = useTranslations('planPreview.workloads.harms');
  return (
    <Status tone={tones[harm]} icon={harm === 'unsure' ? IconHelpCircle : undefined}>
      {t(harm)}
    </Status>
  );
}

interface FoldProps {
  readonly open: boolean;
  readonly onClick: () => void;
  readonly children: string;
}

function Fold({ open, onClick, children }: FoldProps): ReactNode {
  const Chevron = open ? IconChevronDown : IconChevronRight;
  return (
    <UnstyledButton className={classes.fold} aria-expanded={open} onClick={onClick}>
      {children}
      <Chevron size={14} aria-hidden />
    </UnstyledButton>
  );
}

function StoryRow({ story, context }: { readonly story: Story; readonly context: Context }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const [open, { toggle }] = useDisclosure();
  const { cluster, kind, harm, evicted, pods } = story;
  const followed = context.seen !== undefined && harm !== 'leaves' && evicted > 0;
  const seen = context.seen?.get(story.key);
  return (
    <>
      <div className={classes.story}>
        {followed ? <SeenStatus seen={seen} /> : <Harm harm={harm} />}
        <TwoLines below={`${kind} · ${cluster}`}>
          <SubjectLink cluster={cluster} subject={story} />
        </TwoLines>
        {followed ? <Result story={story} seen={seen} /> : <Prediction story={story} />}
        {pods.length > 0 && (
          <Fold open={open} onClick={toggle}>
            {t('pods', { count: pods.length })}
          </Fold>
        )}
      </div>
      {open && <PodList pods={pods} simulated={context.simulated} />}
    </>
  );
}

function Prediction({ story }: { readonly story: Story }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const sentence = useReason();
  const places = usePlaces();
  const { ready, events, causes, certain, destinations } = story;
  const certainty = certain ? 'certain' : 'uncertain';
  return (
    <>
      <div className={classes.ready}>{ready.length > 0 && t('ready', { steps: ready.join(' → ') })}</div>
      <div>
        {events.map(sentence).join(' ')}
        {certain !== null && (
          <span className={classes.certainty} title={t(`${certainty}Hint`)}>
            {t(certainty)}
          </span>
        )}
        {causes.length > 0 && <Text c="dimmed">{causes.map(sentence).join(' ')}</Text>}
        {destinations.length > 0 && <Text c="dimmed">{t('goTo', { places: places(destinations) })}</Text>}
      </div>
    </>
  );
}

function Result({ story, seen }: { readonly story: Story; readonly seen: Seen | undefined }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const sentence = useReason();
  const predicted = { harm: t(`harms.${story.harm}`), ready: t('ready', { steps: story.ready.join(' → ') }) };
  return (
    <>
      <div className={classes.ready}>{seen && t('ready', { steps: String(seen.ready) })}</div>
      <div>
        {seen?.why && <Text>{sentence(seen.why)}</Text>}
        <Text c="dimmed">{[t('predicted', predicted), ...story.events.map(sentence)].join(' ')}</Text>
      </div>
    </>
  );
}

function QuietGroup({
  harm,
  stories,
  context,
}: GroupProps & { readonly harm: (typeof quietHarms)[number] }): ReactNode {
  const t = useTranslations('planPreview.workloads');
  const all = useTranslations('planPreview.aftermath');
  const places = usePlaces();
  const [open, { toggle }] = useDisclosure();
  if (stories.length === 0) return null;
  const count = stories.reduce((sum, { evicted }) => sum + evicted, 0);
  const text = t(harm, { count, places: places(destinationsOf(stories)) || 'none' });
  const [worst] = stories.map(({ key }) => context.seen?.get(key)).sort(bySeverity);
  return (
    <div className={classes.group}>
      <div className={classes.groupLine}>
        {worst ? <SeenStatus seen={worst} /> : <Harm harm={harm} />}
        {worst ? <Text c="dimmed">{all('predicted', { text })}</Text> : <div>{text}</div>}
        <Fold open={open} onClick={toggle}>
          {t('count', { count: stories.length })}
        </Fold>
      </div>
      {open && <StoryRows stories={stories} context={context} />}
    </div>
  );
}
