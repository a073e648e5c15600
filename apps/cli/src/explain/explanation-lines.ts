import type { NodeView, PodOnNode, Verdict, WorkloadView } from '@taintdeck/contract';
import { formatTaint, type Fit } from '@taintdeck/scheduling';
import { diagnosisLines } from '../terminal/diagnosis-lines';
import type { Line, Span } from '../terminal/terminal';
import {
  looks,
  marked,
  toleratedSentence,
  verdictSentences,
  type Sentence,
} from '../terminal/verdict-sentences';
import { counted, duration, heading, subjectName } from '../terminal/wording';

function stateOf(fit: string): Span {
  if (!Object.hasOwn(looks, fit)) return { text: fit };
  const { shape, word, tone } = looks[fit as Fit];
  return { text: `${shape} ${word}`, tone };
}

export function verdictLines(place: string, verdict: Verdict): Line[] {
  return [
    [{ text: place, tone: 'bold' }, ': ', stateOf(verdict.fit)],
    ...verdictSentences(verdict).map(marked),
  ];
}

export function workloadLines(view: WorkloadView): Line[] {
  const { workload, cluster, eligibleNodeCount, nodeCount, running, groups, pending } = view;
  const pods = (count: number | null): string => (count ? `, ${counted(count, 'pod')} running` : '');
  return [
    `${subjectName(workload)} in ${cluster} may run on ${eligibleNodeCount} of ${counted(nodeCount, 'node')}${pods(running)}.`,
    ...(pending ?? []).flatMap((pods) => diagnosisLines(pods)),
    ...groups.flatMap(({ group, cell, parts }) => [
      '',
      ...parts.flatMap((part) =>
        parts.length === 1
          ? verdictLines(
              `${group.name} (${counted(group.nodeCount, 'node')}${pods(cell.running)})`,
              part.verdict,
            )
          : verdictLines(
              `${group.name} (${part.nodeCount} of ${group.nodeCount} nodes, such as ${part.nodes[0] ?? ''})`,
              part.verdict,
            ),
      ),
    ]),
  ];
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
