import { lentFence, type Step } from '@taintdeck/planning';
import { taintsMissingFrom, type Taint } from '@taintdeck/scheduling';
import { draftStep, type PartDraft } from './draft';

/** Makes the fences that a stopped plan left part of its successor, which would take them for someone else's. */
export function inheritFences(draft: PartDraft, earlier: readonly Step[]): PartDraft {
  const left = new Map(
    earlier
      .filter(({ clusterId }) => clusterId === draft.cluster.id)
      .map((step) => [step.uid, fenceLeftBy(step)]),
  );
  const steps = draft.steps.map((step) => {
    const { intent, uid, subject } = step;
    const node = draft.state.node(subject.name);
    if (intent.type !== 'node' || !node) return step;
    const fence = left.get(uid) ?? [];
    const inherited = taintsMissingFrom(fence, taintsMissingFrom(fence, intent.from));
    if (inherited.length === 0) return step;
    const [from, to] = [taintsMissingFrom(intent.from, inherited), taintsMissingFrom(intent.to, inherited)];
    return draftStep(draft, node, { ...intent, from, to, fence: inherited, inherited });
  });
  return { ...draft, steps };
}

function fenceLeftBy({ intent, written, status }: Step): readonly Taint[] {
  if (intent.type !== 'node' || status === 'applied') return [];
  return written?.fenced ? lentFence(intent) : (intent.inherited ?? []);
}
