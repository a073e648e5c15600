import {
  approvePlan,
  breakGlass,
  cancelPlan,
  extendPlan,
  getPlan,
  listPlans,
  planStates,
  planStatuses,
  refreshPlan,
  rejectPlan,
  revertPlan,
  type ApiClient,
  type Plan,
} from '@taintdeck/contract';
import type { Command } from 'commander';
import { connect, connectionHelp } from '../client/connect';
import { outputOption, printNotes, printReply, type OutputOptions } from '../client/output';
import { clusterFilter } from '../input/cluster-option';
import { repeatedChoice, oneFile, limitOption, listCommand } from '../input/options';
import { instantAfter, secondsIn } from '../input/parse-time';
import { carryOut, maxEvictionsOption, yesOption, type CarryOutOptions } from './carry-out';
import { addConsentOptions, consentOf, type ConsentOptions } from './consent';
import { addTimeOptions, startAtOption, timesOf, type TimeOptions } from './edit-options';
import { listLines, statusLines, wholeLines } from './plan-lines';
import { readPlanFile } from './read-plan-file';
import { registerSteering } from './steering-commands';
import { submit, type SubmitOptions } from './submit';

interface ListOptions extends OutputOptions {
  readonly cluster?: string[];
  readonly status?: string[];
  readonly state?: string[];
  readonly inbox?: boolean;
  readonly limit: number;
}

interface PlanOptions extends CarryOutOptions, ConsentOptions, TimeOptions {
  readonly comment?: string;
  readonly seen?: string;
  readonly reason?: string;
  readonly fenceFirst?: boolean;
  readonly maxEvictions?: number;
}

type Call = (api: ApiClient, params: { id: string }, options: PlanOptions) => Promise<Plan>;

const read: Call = (api, params) => api.call(getPlan, { params });

const refreshed: Call = async (api, params, options) => {
  const { fenceFirst, maxEvictions } = options;
  const { consent, startAt, status } = await read(api, params, options);
  const keptStart = startAt !== null && Date.parse(startAt) > Date.now() ? startAt : undefined;
  const fresh = await api.call(refreshPlan, {
    params,
    body: { fenceFirst, maxEvictions, consent: consentOf(options, consent), ...timesOf(options, keptStart) },
  });
  if (status === 'scheduled')
    await printNotes([
      `The scheduled plan ${params.id} is cancelled. Nothing runs unless you apply this one.`,
    ]);
  return fresh;
};

export function registerPlans(program: Command): void {
  const plans = program.command('plans').description('list, make, approve, apply, steer and revert plans');
  plans.addHelpText(
    'afterAll',
    `
Examples:
  taintdeck plans --inbox
  taintdeck plans create -f plan.yaml --dry-run
  taintdeck plans show ID
  taintdeck plans approve ID --comment "Agreed with the ML team"
  taintdeck plans follow ID
  taintdeck plans release ID n1
  taintdeck plans revert ID --yes
${connectionHelp}`,
  );
  listCommand(plans, 'list plans, newest first')
    .addOption(clusterFilter())
    .addOption(
      repeatedChoice(
        '--status <status>',
        'only those whose own run came this far, reverted or not',
        planStatuses,
      ),
    )
    .addOption(repeatedChoice('--state <state>', 'only those that the list shows with this word', planStates))
    .option('--inbox', 'only those that you could approve now')
    .addOption(limitOption(50))
    .addOption(outputOption())
    .action(list);
  const create = plans
    .command('create')
    .description('preview and apply any plan, such as one of tolerations or cordons, from a file')
    .requiredOption(
      '-f, --filename <file>',
      'the body of POST /plans as YAML or JSON, or - for standard input',
      oneFile,
    )
    .option('--dry-run', 'print the preview, and store nothing')
    .addOption(startAtOption())
    .addOption(yesOption())
    .addOption(outputOption())
    .action(createFromFile);
  addConsentOptions(create);

  const onPlan = (name: string, description: string): Command =>
    plans.command(`${name} <id>`).description(description).addOption(outputOption());
  const printing = (name: string, description: string, call: Call): Command =>
    onPlan(name, description).action(async (id: string, options: PlanOptions) => {
      const plan = await call(connect(), { id }, options);
      await printReply(options, plan, () => (name === 'show' ? wholeLines(plan) : statusLines(plan)));
    });
  const applying = (name: string, description: string, call: Call): Command =>
    onPlan(name, description)
      .addOption(yesOption())
      .action(async (id: string, options: PlanOptions) => {
        const api = connect();
        await carryOut(
          api,
          await call(api, { id }, options),
          name === 'apply' || name === 'retry' ? name : 'new',
          options,
        );
      });

  printing('show', 'print the preview and the results', read);
  applying('apply', 'apply a plan, and follow it to its end', read);
  applying('retry', 'run the failed and skipped steps again', read);
  applying('revert', 'preview and apply a plan that undoes this one', (api, params, { reason }) =>
    api.call(revertPlan, { params, body: { reason } }),
  ).option('--reason <text>', 'why, for history');
  const refresh = applying('refresh', 'preview the same request again, and apply that', refreshed)
    .option('--fence-first', 'put NoSchedule on all targets before the first NoExecute')
    .addOption(maxEvictionsOption());
  addTimeOptions(refresh);
  addConsentOptions(refresh);
  printing('approve', "approve someone else's plan", (api, params, { comment, seen }) =>
    api.call(approvePlan, { params, body: { comment, updatedAt: seen } }),
  )
    .option('--comment <text>', 'for its author')
    .option('--seen <time>', 'refuse if it has changed since `plans show` printed this time');
  printing('reject', 'reject a plan that awaits approval', (api, params, { comment }) =>
    api.call(rejectPlan, { params, body: { comment } }),
  ).option('--comment <text>', 'for its author');
  printing('break-glass', 'waive the approval in an emergency, as an admin', (api, params, { reason = '' }) =>
    api.call(breakGlass, { params, body: { reason } }),
  ).requiredOption('--reason <text>', 'why; it stays on the plan and in the access log');
  printing(
    'cancel',
    'cancel a plan, or stop it; what was written stays, but a rolling plan gives its nodes back',
    (api, params) => api.call(cancelPlan, { params }),
  );
  printing('extend', 'move the expiry', (api, params, { for: seconds = 0 }) =>
    api.call(extendPlan, { params, body: { expiresAt: instantAfter(seconds) } }),
  ).requiredOption('--for <time>', 'undo it this long from now', secondsIn);
  registerSteering(plans);
}

async function createFromFile(
  options: SubmitOptions & ConsentOptions & TimeOptions & { filename: string },
): Promise<void> {
  const written = await readPlanFile(options.filename);
  const consent = consentOf(options, written.consent);
  await submit({ ...written, consent, startAt: options.startAt ?? written.startAt }, options);
}

async function list({
  cluster: clusters,
  status,
  state,
  inbox: awaitingMyApproval,
  limit,
  output,
}: ListOptions): Promise<void> {
  const reply = await connect().call(listPlans, {
    params: { clusters, status, state, awaitingMyApproval, limit },
  });
  await printReply({ output }, reply, () => listLines(reply.items));
  if (reply.nextCursor !== null) await printNotes(['There are older plans. Raise --limit, or add a filter.']);
}
