import { ApiError, applyPlan, cancelPlan, retryPlan, type ApiClient, type Plan } from '@taintdeck/contract';
import { Option } from 'commander';
import { printNotes, printReply, type OutputOptions } from '../client/output';
import { wholeNumber } from '../input/options';
import { confirmed } from './confirm';
import { missingConsentFlags } from './consent';
import { follow } from './follow';
import { previewLines } from './plan-lines';
import { reportEnd } from './report-end';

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

/**
 * Shows the preview, asks, applies and follows. Throws unless the plan ends as applied, or is scheduled.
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
  const flags = refusal?.code === 'plan_blocked' && missingConsentFlags(plan);
  if (flags)
    throw new Error(
      `Nothing was changed, since evicting some pods needs your consent. ${how === 'new' ? `Add ${flags}, or run` : 'To give it'}: taintdeck plans refresh ${plan.id} ${flags}`,
    );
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
  if (plan.rolling) await printNotes(['']);
  await reportEnd(await follow(api, plan.id), options);
}
