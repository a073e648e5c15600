import { renderReason, type Draft, type fitNow, type SourcedToleration } from '@taintdeck/contract';
import { formatTaint, formatToleration, type Fit, type Reason, type Taint } from '@taintdeck/scheduling';
import type { Line, Tone } from './terminal';
import { duration } from './wording';

export const looks: Readonly<Record<Fit, { shape: string; word: string; tone: Tone }>> = {
  fits: { shape: '●', word: 'fits', tone: 'green' },
  discouraged: { shape: '◐', word: 'discouraged', tone: 'yellow' },
  'evicted-later': { shape: '◷', word: 'evicted', tone: 'magenta' },
  blocked: { shape: '✕', word: 'blocked', tone: 'red' },
  'not-selected': { shape: '–', word: 'not selected', tone: 'dim' },
};

export const marks = {
  ...looks,
  'not-now': { shape: '⊘', word: 'not now', tone: 'yellow' },
  tolerated: { shape: '✓', tone: 'green' },
  note: { shape: '!', tone: 'cyan' },
} as const;

export type Sentence = readonly [mark: keyof typeof marks, text: string];

export const marked = ([mark, text]: Sentence): Line => [
  '  ',
  { text: `${marks[mark].shape} `, tone: marks[mark].tone },
  text,
];

type Match = Pick<SourcedToleration, 'toleration' | 'origin'> & { readonly taint: Taint };

interface Blocker {
  readonly type: string;
  readonly reason: Reason;
  readonly nearMiss?: Reason;
}

/** What the engine's verdict and the API's have in common. */
interface Verdict {
  readonly fit: string;
  readonly blockers: readonly Blocker[];
  readonly matches: readonly Match[];
  readonly discouragedBy: readonly Taint[];
  readonly evictedAfterSeconds: number | null;
  readonly unmodelled: readonly string[];
  readonly notes: readonly Reason[];
  /** Where it is given, nothing is left out but what it names itself. */
  readonly now?: Draft<typeof fitNow> | null;
}

const adders = new Map([
  ['daemonset-controller', 'the DaemonSet controller'],
  ['runtime-class', 'the RuntimeClass'],
]);

export function toleratedSentence({ taint, toleration, origin }: Match): Sentence {
  const added = origin === 'declared' ? '' : `, which ${adders.get(origin) ?? origin} adds`;
  const keyless = toleration.key ? '' : ' It has no key, so it matches every key.';
  return [
    'tolerated',
    `${formatTaint(taint)} is tolerated by "${formatToleration(toleration)}"${added}.${keyless}`,
  ];
}

function blockerSentence({ type, reason, nearMiss }: Blocker): Sentence {
  const text = [reason, ...(nearMiss ? [nearMiss] : [])].map((each) => renderReason(each)).join(' ');
  return [type === 'taint' || type === 'cordon' ? 'blocked' : 'not-selected', text];
}

function nowSentences(now: Draft<typeof fitNow>): Sentence[] {
  const { allowedNodeCount: total, fittingNodeCount: count, obstacles, notJudged } = now;
  const nodes = total === 1 ? 'this node' : `${count} of ${total} nodes`;
  const open: Sentence =
    notJudged.length === 0
      ? ['fits', `A pod can go to ${nodes} now.`]
      : ['note', `Nothing that is judged keeps a pod off ${nodes}.`];
  return [
    ...(count > 0 ? [open] : []),
    ...obstacles.map(({ reason, nodeCount }): Sentence => [
      'not-now',
      `${nodeCount < total ? `On ${nodeCount} of ${total} nodes: ` : ''}${renderReason(reason)}`,
    ]),
  ];
}

export function verdictSentences(verdict: Verdict): Sentence[] {
  const { blockers, discouragedBy, evictedAfterSeconds, fit, matches, notes, now, unmodelled } = verdict;
  const sentences = [...blockers.map(blockerSentence), ...(now ? nowSentences(now) : [])];
  if (evictedAfterSeconds) {
    sentences.push(['evicted-later', `A pod here is evicted after ${duration(evictedAfterSeconds)}.`]);
  } else if (fit === 'evicted-later') sentences.push([fit, 'A pod here is evicted at once.']);
  if (fit === 'discouraged') {
    sentences.push([
      fit,
      `The scheduler prefers nodes without ${discouragedBy.map(formatTaint).join(', ')}.`,
    ]);
  }
  if (!now && unmodelled.length > 0) {
    sentences.push([
      'note',
      `This verdict leaves out ${unmodelled.join(', ')}, which could rule out more nodes.`,
    ]);
  }
  return [
    ...sentences,
    ...matches.map(toleratedSentence),
    ...notes.map((note): Sentence => ['note', renderReason(note)]),
  ];
}
