import { warning } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { ObservedDraft } from '../preview/previewer';
import type { WholePlan } from '../store/plan-model';
import { readSteps } from '../store/plan-rows';

/** A fresh preview leaves out the nodes that a rolling plan has finished, and says so if it has lost its start time. */
export async function asSuccessor(
  client: Transaction,
  drafts: readonly ObservedDraft[],
  { plan, family }: WholePlan,
  startAt: Date | null,
): Promise<ObservedDraft[]> {
  const planId = { in: [plan, ...family].map(({ id }) => id) };
  const finished = await readSteps(client, { planId, phase: 'done', status: 'applied' });
  const done = new Set(finished.map(({ uid }) => uid));
  const dropped =
    plan.startAt && !startAt ? [reason('start_dropped', { startAt: plan.startAt.toISOString() })] : [];
  const successors = drafts.map((draft) => {
    const steps = draft.steps.filter(({ uid }) => !done.has(uid));
    const count = draft.steps.length - steps.length;
    const notes = [...dropped, ...(count > 0 ? [reason('rolling_done_before', { count })] : [])];
    const warnings = [...notes.map((note) => warning('warning', null, note)), ...draft.warnings];
    // The nodes that are left out would pass for late matches.
    return { ...draft, steps, warnings, choices: count > 0 ? [] : draft.choices };
  });
  if (successors.every(({ steps }) => steps.length === 0))
    throw new DomainError('conflict', 'rolling_nothing_left');
  return successors;
}
