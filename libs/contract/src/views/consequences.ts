import { reason, type Reason, type Subject } from '@taintdeck/scheduling';
import type { ReasonCode } from '../messages/render-reason';
import type { Impact } from '../operations/impact';

export type StoryTone = 'bad' | 'warn' | 'good' | 'neutral' | 'info';

/** A list of one kind of consequence that no workload's row tells. */
export interface StorySection {
  readonly name: ReasonCode;
  readonly tone: StoryTone;
  readonly title: Reason;
  readonly hint: Reason | null;
  readonly entries: readonly (Subject & { readonly cluster: string; readonly text: Reason })[];
}

const nodesNamed = 3;

/** Worst first, and only those with entries. */
export function sectionsOf(impact: Impact, duration: (seconds: number) => string): StorySection[] {
  const section = (
    name: ReasonCode,
    tone: StoryTone,
    entries: StorySection['entries'],
    hint?: ReasonCode,
  ): StorySection => ({ name, tone, title: reason(name), hint: hint ? reason(hint) : null, entries });
  const ofBudgets = (budgets: Impact['budgets']): StorySection['entries'] =>
    budgets.map(({ cluster, namespace, name, evicted, healthy, allowed }) => {
      const text = reason('entry_budget', { evicted, healthy, allowed });
      return { cluster, kind: 'PodDisruptionBudget', namespace, name, text };
    });
  const ofPods = (pods: Impact['rescued'], code: ReasonCode): StorySection['entries'] =>
    pods.map(({ cluster, namespace, pod, node }) => {
      return { cluster, kind: 'Pod', namespace, name: pod, text: reason(code, { node }) };
    });
  const stranded = impact.stranded.map((one) => ({
    text: reason('entry_stranded', { count: one.nodesBefore }),
    ...one,
  }));
  const displaced = impact.displaced.map(({ pods, nodes, ...one }) => ({
    text: reason('entry_displaced', {
      count: pods,
      nodes: nodes.slice(0, nodesNamed).join(', '),
      more: Math.max(0, nodes.length - nodesNamed),
    }),
    ...one,
  }));
  const loops = impact.loops.map(({ nodes, taint, afterSeconds, ...one }) => ({
    text: reason('entry_loop', { nodes, taint, duration: duration(afterSeconds) }),
    ...one,
  }));
  const reEvicted = impact.reEvicted.map(({ pods, nodes, ...one }) => ({
    text: reason('entry_re_evicted', { pods, nodes }),
    ...one,
  }));
  const gains = impact.gains.map((one) => ({ text: reason('entry_gain', { count: one.nodes }), ...one }));
  return [
    section('section_budgets', 'bad', ofBudgets(impact.budgets), 'section_budgets_hint'),
    section('section_stranded', 'bad', stranded),
    section('section_displaced', 'warn', displaced, 'section_displaced_hint'),
    section(
      'section_descheduled',
      'warn',
      ofPods(impact.mayBeDescheduled, 'entry_on_node'),
      'section_descheduled_hint',
    ),
    section('section_loops', 'warn', loops),
    section('section_re_evicted', 'warn', reEvicted, 'section_re_evicted_hint'),
    section('section_waits', 'info', ofBudgets(impact.waitsOn.filter(({ stuck }) => !stuck))),
    section('section_gains', 'info', gains),
    section('section_rescued', 'good', ofPods(impact.rescued, 'entry_rescued')),
  ].filter(({ entries }) => entries.length > 0);
}
