import {
  isClosed,
  type GroupPlacement,
  type NodeView,
  type PodOnNode,
  type RenderedReason,
  type Verdict,
  type WorkloadView,
} from '@taintdeck/contract';
import { formatTaint, formatToleration, type Fit } from '@taintdeck/scheduling';
import { diagnosisLines } from '../terminal/diagnosis-lines';
import type { Line, Span } from '../terminal/terminal';
import {
  looks,
  marked,
  marks,
  toleratedSentence,
  verdictSentences,
  type Sentence,
} from '../terminal/verdict-sentences';
import { counted, duration, heading, subjectName } from '../terminal/wording';

function stateOf({ fit, now }: Verdict): Span {
  if (!Object.hasOwn(looks, fit)) return { text: fit };
  const { shape, word, tone } = isClosed(now) ? marks['not-now'] : looks[fit as Fit];
  return { text: `${shape} ${word}`, tone };
}

const noted = ({ message }: RenderedReason): Line => marked(['note', message]);
const withRunning = (count: number | null): string => (count ? `, ${counted(count, 'pod')} running` : '');

function placeLines(place: string, verdict: Verdict): Line[] {
  return [[{ text: place, tone: 'bold' }, ': ', stateOf(verdict)], ...verdictSentences(verdict).map(marked)];
}

export function verdictLines(place: string, verdict: Verdict): Line[] {
  return [...placeLines(place, verdict), ...(verdict.now?.notJudged ?? []).map(noted)];
}

export function workloadLines(view: WorkloadView): Line[] {
  const { workload, cluster, eligibleNodeCount, nodeCount, running, groups, pending, notJudged } = view;
  const unanswered = (pending ?? []).reduce((left, { podCount }) => left - podCount, view.pendingCount ?? 0);
  return [
    `${subjectName(workload)} in ${cluster} may run on ${eligibleNodeCount} of ${counted(nodeCount, 'node')}${withRunning(running)}.`,
    ...notJudged.map(noted),
    ...(pending ?? []).flatMap((pods) => diagnosisLines(pods)),
    ...(unanswered > 0 ? ['', `Also Pending, and not diagnosed here: ${counted(unanswered, 'pod')}.`] : []),
    ...groups.flatMap((placement) => ['', ...groupLines(placement)]),
    ...admissionLines(view),
  ];
}

function groupLines({ group, cell, parts }: GroupPlacement): Line[] {
  const { name, nodeCount, emptyPool } = group;
  return parts.flatMap(({ verdict, nodes, nodeCount: count }) => {
    if (emptyPool) {
      const outlook = verdict.schedulable && !isClosed(verdict.now) ? '; a new node could take it' : '';
      return placeLines(`${name} (no node${emptyPool.canGrow ? outlook : ', and it cannot grow'})`, verdict);
    }
    const size =
      parts.length === 1
        ? `${counted(nodeCount, 'node')}${withRunning(cell.running)}`
        : `${count} of ${nodeCount} nodes, such as ${nodes[0] ?? ''}`;
    return placeLines(`${name} (${size})`, verdict);
  });
}

function admissionLines({ injected, admission }: WorkloadView): Line[] {
  const added = [
    ...(injected?.tolerations ?? []).map((each) => `the toleration "${formatToleration(each)}"`),
    ...Object.entries(injected?.nodeSelector ?? {}).map(([key, value]) => `the selector ${key}=${value}`),
    ...(injected?.requiredAffinity == null ? [] : ['another required node affinity']),
    ...(injected?.schedulerName == null ? [] : [`the scheduler ${injected.schedulerName}`]),
  ];
  const lines = [
    ...added.map((what) => `  Its newest pod has ${what}, which its template lacks.`),
    ...admission.map(({ message }) => `  ${message}`),
  ];
  return lines.length > 0 ? [...heading('What admission is taken to add'), ...lines] : [];
}

export function nodeLines({ name, cluster, unschedulable, taints, pods }: NodeView): Line[] {
  return [
    `Node ${name} in ${cluster} has ${counted(taints.length, 'taint')}${unschedulable ? ', and is cordoned' : ''}.`,
    ...taints.map(
      ({ known, ...taint }) => `  ${formatTaint(taint)}${known ? `  (${known.owner.message})` : ''}`,
    ),
    ...(pods ?? []).flatMap((pod) => [
      ...heading(`${pod.namespace}/${pod.name} (${pod.workload.kind})`),
      ...podSentences(pod).map(marked),
    ]),
  ];
}

function podSentences({
  cells,
  evictedAfterSeconds: seconds,
  estimatedEvictionAt: due,
  notes,
}: PodOnNode): Sentence[] {
  const sentences = cells.map(({ taint, toleration, origin, nearMiss }): Sentence => {
    if (toleration && origin !== null) return toleratedSentence({ taint, toleration, origin });
    const text = `No toleration matches ${formatTaint(taint)}. ${nearMiss?.message ?? ''}`;
    return [taint.effect === 'PreferNoSchedule' ? 'discouraged' : 'blocked', text.trimEnd()];
  });
  if (seconds !== null) {
    const when = seconds === 0 ? 'at once' : `after ${duration(seconds)}`;
    sentences.push([
      'evicted-later',
      `It is evicted ${when}${due === null ? '' : `, by an estimate at ${due}`}.`,
    ]);
  }
  return [...sentences, ...notes.map(({ message }): Sentence => ['note', message])];
}
