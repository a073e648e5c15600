import type { Plan } from '@taintdeck/contract';
import { serverUrl } from '../client/connect';
import { printNotes, printReply, type OutputOptions } from '../client/output';
import { PausedError } from '../terminal/failure';
import { resultLines, snippetLines, statusLines } from './plan-lines';

const nextSteps = new Map([
  ['planned', 'It has not been applied. For that: taintdeck plans apply'],
  ['awaiting_approval', 'It needs the approval of a second person. Then: taintdeck plans apply'],
  ['expired', 'For a new expiry: taintdeck plans refresh --for 2h'],
  ['start_passed', 'For a fresh preview: taintdeck plans refresh'],
  ['blocked', 'Clear its blockers. Then: taintdeck plans refresh'],
  ['stale', 'For a fresh preview: taintdeck plans refresh'],
]);

/** Prints where a plan has come to rest. Throws unless it is scheduled, or applied with no node skipped by a person. */
export async function reportEnd(plan: Plan, options: OutputOptions): Promise<void> {
  const { id, status, state } = plan;
  // Snippets are long, and would push the harm off the screen before the question.
  const snippets = status === 'applied' ? snippetLines(plan) : [];
  await printReply(options, plan, () => [...snippets, ...resultLines(plan)]);
  if (options.output === 'json' && ['scheduled', 'paused'].includes(status))
    await printNotes([...statusLines(plan)]);
  const skipped = plan.steps.filter(({ reason }) => reason?.code === 'step_skipped_by');
  if (status === 'applied' && skipped.length > 0)
    throw new Error(`The plan has ended without ${skipped.map(({ subject }) => subject.name).join(', ')}.`);
  if (status === 'applied' || status === 'scheduled') return;
  await printNotes([`${serverUrl()}/plan?id=${id}`]);
  if (status === 'paused') throw new PausedError('The plan is paused, and waits for a person.');
  const next = nextSteps.get(state);
  throw new Error(next ? `${next} ${id}` : `The plan ended as ${state}.`);
}
