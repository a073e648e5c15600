import { dedicatePool, editableKinds, type BodyOf } from '@taintdeck/contract';
import { checkPoolRule } from '@taintdeck/scheduling';
import { Option, type Command } from 'commander';
import { connect } from '../client/connect';
import { outputOption, printReply, type OutputOptions } from '../client/output';
import { UsageError } from '../terminal/failure';
import { repeated, oneSelector } from '../input/options';
import { savedPlanLines } from '../plans/saved-plan';

interface DedicateOptions extends OutputOptions {
  readonly cluster?: string[];
  readonly clusterSelector?: string;
  readonly selector: string;
  readonly taint: string;
  readonly workload?: string[];
  readonly overwrite?: boolean;
  readonly strategy?: BodyOf<typeof dedicatePool>['strategy'];
  readonly reason: string;
}

export function registerDedicate(rules: Command): void {
  rules
    .command('dedicate <name>')
    .description("save a rule, and one plan with a pool's taint and its team's tolerations; applies nothing")
    .option('--cluster <name>', 'in this cluster; repeats', repeated)
    .addOption(
      new Option('--cluster-selector <selector>', 'in the clusters with these labels').conflicts('cluster'),
    )
    .requiredOption('-l, --selector <selector>', "the pool, by its nodes' labels", oneSelector)
    .requiredOption('--taint <spec>', 'such as dedicated=ml:NoSchedule')
    .option('--workload <kind/namespace/name>', 'give it the toleration; repeats', repeated)
    .option('--overwrite', 'replace another value of the same key and effect')
    .addOption(
      new Option(
        '--strategy <name>',
        'for NoExecute (default: drain if a disruption budget would break)',
      ).choices(['direct', 'drain']),
    )
    .requiredOption('--reason <text>', 'why')
    .addOption(outputOption())
    .action(dedicate);
}

async function dedicate(name: string, options: DedicateOptions): Promise<void> {
  const { output, cluster: clusters, workload = [], ...rest } = options;
  if (!clusters && rest.clusterSelector === undefined)
    throw new UsageError('Give --cluster or --cluster-selector.');
  checkPoolRule({ name, ...rest, carry: rest.taint });
  const body = { name, clusters, workloads: workload.map(workloadOf), ...rest };
  const reply = await connect().call(dedicatePool, { body });
  await printReply({ output }, reply, () => [
    `Saved the rule ${name}.`,
    ...savedPlanLines(reply.plan),
    '',
    "A toleration lets pods in, but does not keep them there. Add this to the team's pod specs:",
    '',
    ...reply.pinning.trimEnd().split('\n'),
  ]);
}

function workloadOf(text: string): BodyOf<typeof dedicatePool>['workloads'][number] {
  const [given = '', namespace, name, ...more] = text.split('/');
  const kind = editableKinds.find((each) => each.toLowerCase() === given.toLowerCase());
  if (kind && namespace && name && more.length === 0) return { kind, namespace, name };
  throw new UsageError(
    `--workload ${text} must be KIND/NAMESPACE/NAME, with a kind among ${editableKinds.join(', ')}.`,
  );
}
