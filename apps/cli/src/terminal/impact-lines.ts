import {
  renderReason,
  tellImpact,
  type Impact,
  type ImpactStory,
  type Story,
  type StoryTone,
} from '@taintdeck/contract';
import { reason, type Reason } from '@taintdeck/scheduling';
import { poolLines } from './pool-lines';
import { table, type Row } from './table';
import type { Line, Span, Tone } from './terminal';
import { duration, heading, someOf, subjectName } from './wording';

const podsNamed = 5;

const tones: Readonly<Record<StoryTone, Tone>> = {
  bad: 'red',
  warn: 'yellow',
  good: 'green',
  info: 'cyan',
  neutral: 'dim',
};

export const toned = (text: Reason, tone: StoryTone): Span => ({
  text: renderReason(text),
  tone: tones[tone],
});

export const storyOf = (impact: Impact): ImpactStory => tellImpact(impact, { locale: 'en', duration });

export const readyText = ({ ready }: Story): string =>
  ready.length > 0 ? renderReason(reason('story_ready', { steps: ready.join(' -> ') })) : '';

function* detailLines(story: Story, wordsOf: ImpactStory['wordsOf']): Generator<Line> {
  const { events, causes, destinations, pods, evicted } = story;
  const indent = ' '.repeat(6);
  yield* [...events, ...causes, destinations ?? []].flat().map((sentence) => indent + renderReason(sentence));
  const named = pods.slice(0, podsNamed).map((pod) => {
    const { when, fate } = wordsOf(pod);
    return [`${pod.namespace}/${pod.pod}`, pod.node, renderReason(when), renderReason(fate)];
  });
  yield* table(named, indent);
  if (named.length > 0 && evicted > named.length)
    yield indent + renderReason(reason('story_unlisted', { count: evicted - named.length }));
}

/** A row for each workload that is harmed, with its reasons and pods under it, and then a row for each fold. */
function* workloadLines(
  { harmed, hidden, folds, wordsOf }: ImpactStory,
  showCluster: boolean,
): Generator<Line> {
  if (harmed.length + folds.length === 0 && !hidden) return;
  yield* heading(renderReason(reason('section_workloads')));
  const rows = table(
    harmed.map((story) => [
      toned(story.label, story.tone),
      ...(showCluster ? [story.cluster] : []),
      subjectName(story),
      readyText(story),
    ]),
    '  ',
  );
  for (const [index, story] of harmed.entries()) yield* [rows[index] ?? '', ...detailLines(story, wordsOf)];
  if (hidden) yield ['  ', toned(hidden, 'warn')];
  const folded = table(
    folds.map(({ label, tone, subject, text }) => [
      toned(label, tone),
      renderReason(subject),
      renderReason(text),
    ]),
    '  ',
  );
  for (const [index, { stories }] of folds.entries()) {
    const names = new Set(stories.map(({ namespace, name }) => `${namespace}/${name}`));
    yield* [folded[index] ?? '', `      ${someOf([...names], podsNamed)}`];
  }
}

/** The same story as on a plan's page, in the same order. */
export function* impactLines(impact: Impact, { showCluster = false } = {}): Generator<Line> {
  const story = storyOf(impact);
  const { text, more, tone } = story.headline;
  const inCluster = ({ cluster }: { readonly cluster: string }, ...cells: string[]): Row =>
    showCluster ? [cluster, ...cells] : cells;
  const list = (title: Span[], rows: readonly Row[]): Line[] =>
    rows.length > 0 ? ['', title, ...table(rows, '  ')] : [];

  yield [{ text, tone: tones[tone] }, ...(more ? [` ${more}`] : [])];
  yield* list(
    [toned(reason('section_stuck'), 'bad')],
    impact.waitsOn.flatMap((budget) =>
      budget.stuck ? [inCluster(budget, `${budget.namespace}/${budget.name}`, budget.stuck.message)] : [],
    ),
  );
  yield* workloadLines(story, showCluster);
  yield* list(
    [toned(reason('section_unknown'), 'warn')],
    impact.unknown.map((entry) => inCluster(entry, entry.reason.message)),
  );
  yield* poolLines(impact, showCluster);
  for (const { title, hint, tone: ofSection, entries } of story.sections) {
    const note: Span[] = hint ? [{ text: `. ${renderReason(hint)}`, tone: 'dim' }] : [];
    yield* list(
      [toned(title, ofSection), ...note],
      entries.map((entry) => inCluster(entry, subjectName(entry), renderReason(entry.text))),
    );
  }
}
