import {
  dedicatePool,
  getDedicationFiles,
  poolPlatforms,
  type BodyOf,
  type DedicationFilesRequest,
} from '@taintdeck/contract';
import { checkPoolRule } from '@taintdeck/scheduling';
import { Option, type Command } from 'commander';
import { connect } from '../client/connect';
import { outputOption, printReply, type OutputOptions } from '../client/output';
import { targetClusters } from '../input/cluster-option';
import { repeated, oneSelector } from '../input/options';
import { addConsentOptions, consentOf, missingConsentFlags, type ConsentOptions } from '../plans/consent';
import { warningRow } from '../plans/plan-lines';
import { savedPlanLines } from '../plans/saved-plan';
import { workloadOf } from '../plans/workload-name';
import { UsageError } from '../terminal/failure';
import { section } from '../terminal/table';
import { writeFiles } from './write-files';

interface DedicateOptions extends OutputOptions, ConsentOptions {
  readonly cluster?: string[];
  readonly clusterSelector?: string;
  readonly selector: string;
  readonly taint: string;
  readonly workload?: string[];
  readonly tolerateOnly?: string[];
  readonly pin?: boolean;
  readonly toleratedBy?: string[];
  readonly enforce?: boolean;
  readonly overwrite?: boolean;
  readonly evictIntruders?: boolean;
  readonly strategy?: BodyOf<typeof dedicatePool>['strategy'];
  readonly reason?: string;
  readonly files?: string;
  readonly platform?: DedicationFilesRequest['platform'];
}

const onlyForPlans = [
  'enforce',
  'overwrite',
  'evictIntruders',
  'strategy',
  'force',
  'deleteEmptydirData',
  'overrideDoNotEvict',
];

export function registerDedicate(rules: Command): void {
  const command = rules
    .command('dedicate <name>')
    .description(
      "save a rule, and one plan that taints a pool and moves a team's workloads onto it; applies nothing",
    )
    .addOption(targetClusters())
    .addOption(
      new Option('--cluster-selector <selector>', 'in the clusters with these labels').conflicts('cluster'),
    )
    .requiredOption('-l, --selector <selector>', "the pool, by its nodes' labels", oneSelector)
    .requiredOption('--taint <spec>', 'such as dedicated=ml:NoSchedule')
    .option(
      '--workload <kind/namespace/name>',
      'give it the toleration and, unless it is a DaemonSet or a pod, the node selector; repeats',
      repeated,
    )
    .option('--tolerate-only <kind/namespace/name>', 'give it only the toleration; repeats', repeated)
    .option('--pin', 'give the node selector to every --workload, DaemonSets too')
    .option('--no-pin', 'give it to none')
    .option('--tolerated-by <namespaces>', 'only these may tolerate the taint; repeats', repeated)
    .option('--enforce', 'once the plan is applied, put the taint back wherever it goes missing')
    .option('--evict-intruders', 'move other pods off the pool, within their disruption budgets')
    .option('--overwrite', 'replace another value of the same key and effect')
    .addOption(
      new Option(
        '--strategy <name>',
        'for NoExecute (default: drain if a disruption budget would break)',
      ).choices(['direct', 'drain']),
    )
    .option('--reason <text>', 'why; needed unless you give --files')
    .addOption(
      new Option(
        '--files <directory>',
        'save no rule or plan; write the change there as files to commit',
      ).conflicts(onlyForPlans),
    )
    .addOption(
      new Option('--platform <name>', 'with --files, for a pool that does not exist yet').choices(
        poolPlatforms,
      ),
    )
    .addOption(outputOption())
    .addHelpText(
      'after',
      `
To move a workload onto a pool that has a rule, give that rule's name, selector and taint.
If your grant is for some nodes only, put their labels into -l too, as in team=ml,pool=gpu.

Examples:
  taintdeck rules dedicate gpu --cluster eu -l pool=gpu --taint dedicated=ml:NoSchedule \\
    --workload deployment/ml/trainer --evict-intruders --tolerated-by ml,kube-system --reason "GPUs for ML"
  taintdeck rules dedicate gpu --cluster eu -l pool=gpu --taint dedicated=ml:NoSchedule \\
    --workload deployment/ml/trainer --files dedication`,
    )
    .action(dedicate);
  addConsentOptions(command);
}

async function dedicate(name: string, options: DedicateOptions): Promise<void> {
  const {
    cluster: clusters,
    clusterSelector,
    selector,
    taint,
    pin,
    workload = [],
    tolerateOnly = [],
  } = options;
  if (!clusters && clusterSelector === undefined)
    throw new UsageError('Give --cluster or --cluster-selector.');
  const toleratedBy = options.toleratedBy?.flatMap((list) => list.split(',')).map((each) => each.trim());
  checkPoolRule({ name, clusterSelector, selector, carry: taint, toleratedBy });
  const workloads = [
    ...workload.map(workloadOf).map((each) => ({ ...each, pin })),
    ...tolerateOnly.map((text) => ({ ...workloadOf(text), pin: false })),
  ];
  const request = { name, clusters, clusterSelector, selector, taint, workloads, toleratedBy };
  await (options.files === undefined ? save(request, options) : write(request, options.files, options));
}

async function save(request: DedicationFilesRequest, options: DedicateOptions): Promise<void> {
  const { reason, enforce, overwrite, evictIntruders, strategy, platform } = options;
  if (reason === undefined) throw new UsageError('Give --reason, or --files to save nothing.');
  if (platform) throw new UsageError('--platform goes only with --files.');
  const body = {
    ...request,
    reason,
    enforce,
    overwrite,
    evictIntruders,
    strategy,
    consent: consentOf(options),
  };
  const reply = await connect().call(dedicatePool, { body });
  const { plan, rule, notes, pinning } = reply;
  const namespaces = [...new Set(request.workloads?.map(({ namespace }) => namespace))].join(',');
  const consents = plan && missingConsentFlags(plan);
  const unpinned = namespaces === '' || !plan?.steps.some(({ nodeSelector }) => nodeSelector);
  await printReply(options, reply, () => [
    `Saved the rule ${rule.name}.`,
    ...(plan ? savedPlanLines(plan) : ['The pool has no node and no workload changes, so there is no plan.']),
    ...(consents ? [`Evicting some pods needs your consent. To give it, repeat this with ${consents}.`] : []),
    ...section('Worth knowing', notes.map(warningRow)),
    ...(rule.toleratedBy || namespaces === ''
      ? []
      : [
          '',
          `Any namespace may still tolerate the taint. To keep it for this team, give the rule toleratedBy: [${namespaces}].`,
        ]),
    ...(unpinned
      ? [
          '',
          "A toleration lets pods in, but does not keep them there. Add this to the team's pod specs:",
          '',
          ...pinning.trimEnd().split('\n'),
        ]
      : []),
  ]);
}

async function write(
  request: DedicationFilesRequest,
  directory: string,
  options: DedicateOptions,
): Promise<void> {
  const reply = await connect().call(getDedicationFiles, {
    body: { ...request, platform: options.platform },
  });
  const paths = await writeFiles(directory, reply.files);
  await printReply(options, reply, () => [
    ...reply.files.flatMap(({ warnings }, index) => [
      `Wrote ${paths[index] ?? ''}`,
      ...warnings.map(({ message }) => [{ text: `  ${message}`, tone: 'yellow' } as const]),
    ]),
    ...section('Worth knowing', reply.notes.map(warningRow)),
    '',
    'No rule or plan was saved, and no cluster has changed.',
  ]);
}
