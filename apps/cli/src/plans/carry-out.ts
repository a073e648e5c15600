import { ApiError, applyPlan, cancelPlan, retryPlan, type ApiClient, type Plan } from '@taintdeck/contract';
import { Option } from 'commander';
import { serverUrl } from '../client/connect';
import { printNotes, printReply, type OutputOptions } from '../client/output';
import { wholeNumber } from '../input/options';
import { confirmed } from './confirm';
import { follow } from './follow';
import { previewLines, resultLines, snippetLines } from './plan-lines';

export interface CarryOutOptions extends OutputOptions {
  readonly yes?: boolean;
}

export const yesOption = (): Option => new Option('-y, --yes', 'apply without asking');

export const maxEvictionsOption = (): Option =>
  new Option(
    '--max-evictions <pods>',
    'allow more evictions than the preview shows, up to this many',
  ).argParser(wholeNumber(0, 10_000_000));

/** These leave the plan in a state that explains them. */
const shownByThePlan = ['plan_stale', 'approval_required'];

const nextSteps = new Map([
  ['awaiting_approval', 'It needs the approval of a second person. Then: taintdeck plans apply'],
  ['stale', 'For a fresh preview: taintdeck plans refresh'],
]);

/**
 * Shows the preview, asks, applies and follows. Throws unless the plan ends as applied.
 * A `new` plan was made by this very command, so declining it leaves nothing waiting.
 */
export async function carryOut(
  api: ApiClient,
  plan: Plan,
  how: 'new' | 'apply' | 'retry',
  options: CarryOutOptions,
): Promise<void> {
  const params = { id: plan.id };
  const action = plan.actions.find(({ name }) => name === (how === 'retry' ? 'retry' : 'apply'));
  if (action) {
    const lines = [...previewLines(plan)];
    await (options.output === 'json' ? printNotes(lines) : printReply(options, null, () => lines));
  }
  const refusal = action?.refusal;
  if (refusal && refusal.code !== 'approval_required') throw new Error(refusal.message);
  if (refusal === null && !options.yes && !(await confirmed(plan))) {
    if (how === 'new') await api.call(cancelPlan, { params });
    throw new Error('Not confirmed, so nothing was changed. In a script, add --yes.');
  }
  // An approval that arrives just now must not start a plan that nobody here has confirmed.
  if (!refusal || options.yes)
    await api.call(how === 'retry' ? retryPlan : applyPlan, { params }).catch((error: unknown) => {
      if (!(error instanceof ApiError && shownByThePlan.includes(error.reason.code))) throw error;
    });
  const ended = await follow(api, plan.id);
  // Snippets are long, and would push the harm off the screen before the question.
  const snippets = ended.status === 'applied' ? snippetLines(ended) : [];
  await printReply(options, ended, () => [...snippets, ...resultLines(ended)]);
  if (ended.status === 'applied') return;
  const next = nextSteps.get(ended.status);
  await printNotes([`${serverUrl()}/plan?id=${plan.id}`]);
  throw new Error(next ? `${next} ${plan.id}` : `The plan ended as ${ended.status}.`);
}
