import { changeSources, changeTypes, type ChangeFilter } from '@taintdeck/contract';
import { taintEffects } from '@taintdeck/scheduling';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { clusterFilter } from '../input/cluster-option';
import { repeatedChoice } from '../input/options';
import { parseTime } from '../input/parse-time';

type Workload = Pick<ChangeFilter, 'kind' | 'namespace' | 'name'>;

export interface FilterOptions extends Omit<ChangeFilter, 'cluster' | 'planId'> {
  readonly cluster?: string[];
  readonly workload?: Workload;
  readonly plan?: string;
}

export function withFilterOptions(command: Command): Command {
  return command
    .addOption(clusterFilter())
    .option('--pool <name>', 'only nodes of this pool')
    .option('--node <name>', 'only this node')
    .option('--workload <workload>', 'NAME, NAMESPACE/NAME or KIND/NAMESPACE/NAME', parseWorkload)
    .option('-n, --namespace <name>', 'only workloads of this namespace')
    .option(
      '--key <key>',
      'only changes to taints, tolerations, labels or selectors of this key; * stands for any text, here and in the names above',
    )
    .addOption(new Option('--effect <effect>', 'or of this effect').choices(taintEffects))
    .option('--actor <name>', 'a user, a token, or the Kubernetes user of an audit event')
    .addOption(
      new Option('--source <source>', 'the type of actor; token finds one that is named like a user').choices(
        changeSources,
      ),
    )
    .addOption(repeatedChoice('--type <type>', 'only this type', changeTypes))
    .addOption(repeatedChoice('--exclude-type <type>', 'leave out this type, such as gap', changeTypes))
    .option('--plan <id>', "only this plan's changes")
    .option('--since <time>', 'an RFC 3339 instant, or an age such as 12h or 7d', parseTime)
    .option('--until <time>', 'likewise', parseTime)
    .option('--with-gaps', 'add the gaps in the record, and changes that may have happened before --until');
}

export function filterOf({ cluster, workload, plan, ...filter }: FilterOptions): ChangeFilter {
  return { ...filter, ...workload, clusters: cluster, planId: plan };
}

function parseWorkload(text: string): Workload {
  const parts = text.split('/').reverse();
  if (parts.length > 3 || parts.includes(''))
    throw new InvalidArgumentError('Write NAME, NAMESPACE/NAME or KIND/NAMESPACE/NAME.');
  const [name, namespace, kind] = parts;
  return namespace === undefined ? { name } : { kind, namespace, name };
}
