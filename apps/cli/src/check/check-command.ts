import { dumpCommand } from '@taintdeck/contract';
import { admissionPlugins } from '@taintdeck/scheduling';
import { Option, type Command } from 'commander';
import { connectionHelp } from '../client/connect';
import { namespaceName, repeated, oneSelector } from '../input/options';
import type { CheckOptions } from './check-options';

const examples = `
Examples:
  Explain a cluster:
${dumpCommand.replace(/^/gm, '    ')}
    taintdeck check -f cluster.json

  Fail a build when a chart can run nowhere:
    helm template ./chart | taintdeck check -f - -f nodes.yaml --fail-on error

  Fail a pull request for what it would introduce in production:
    taintdeck check -f deploy/ -R --clusters env=prod --fail-on error -o github

  Hold files to pool rules, with no server:
    taintdeck check -f deploy/ -f nodes.yaml --rules pool-rules.yaml --fail-on error

  See what a taint would evict:
    taintdeck check -f cluster.json --taint maintenance=true:NoExecute -l pool=gpu

  See what the loss of a zone would do:
    taintdeck check -f cluster.json --without topology.kubernetes.io/zone=eu-west-1a

To complete a dump, append (>>) whichever of these the cluster has:
  kubectl get machinedeployments.cluster.x-k8s.io -A -o json
  kubectl get machinesets.machine.openshift.io -A -o json
  kubectl get configmap cluster-autoscaler-status -n kube-system -o json
  kubectl get resourceflavors -o json

Harm that --fail-on weighs with --taint or --without:
  error     outage, broken-budget, lost-pod, stranded
  warning   eviction, preemption
  either    pending-replacement, which is an error when it is certain;
            unknown-impact, which is an error when the evictions are unknown

In -o github and -o sarif, paths are relative to GITHUB_WORKSPACE, or else to the working directory.

Admission plugins: ${admissionPlugins.join(', ')}.

Exit status: 0 done; 1 a finding, or the harm of --taint or --without, reached --fail-on; 2 bad usage, input that is unreadable, invalid, empty or has no Node, or a cluster that could not be checked in full.

Only --cluster and --clusters need a server, and a viewer's token is enough.${connectionHelp}`;

export function registerCheck(program: Command): void {
  program
    .command('check')
    .description('judge manifests and dumps, by themselves or against live clusters')
    .requiredOption(
      '-f, --filename <path>',
      'a YAML or JSON file, a directory of them, or - for stdin; repeats',
      repeated,
    )
    .option('-R, --recursive', 'read subdirectories too')
    .option('-n, --namespace <name>', 'for the objects that name none (default: default)', namespaceName)
    .option('--cluster <name>', 'report what the files would introduce in this cluster; repeats', repeated)
    .option('--clusters <selector>', 'the same, in the clusters with these labels', oneSelector)
    .addOption(
      new Option('-o, --output <format>', 'how to print it')
        .choices(['table', 'json', 'github', 'sarif'])
        .default('table'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 on a finding or harm this severe or worse').choices([
        'error',
        'warning',
      ]),
    )
    .option('--rules <path>', 'a file of pool rules, or a directory of them; repeats', repeated)
    .option('--cluster-name <name>', 'which cluster the files are, for --rules (default: every rule applies)')
    .option('--cluster-labels <labels>', "that cluster's labels, as k=v,k=v, for --rules", oneSelector)
    .option('--pool-label <key>', "the label that names a node's pool (default: detected)")
    .option('--comparison-operators', 'let Gt and Lt tolerations match, as their feature gate does')
    .option(
      '--admission <plugin>',
      'say that an admission plugin is on, or PLUGIN=off; repeats (default: inferred)',
      repeated,
    )
    .option('--without <selector>', 'preview the loss of these nodes, by label', oneSelector)
    .option('--taint <spec>', 'preview a change: k=v:Effect, k:Effect, k:Effect- or k-; repeats', repeated)
    .option('--node <name>', 'a node for --taint; repeats', repeated)
    .option('-l, --selector <selector>', 'the nodes for --taint, by label', oneSelector)
    .option('--all', 'every node, for --taint')
    .option('--overwrite', 'let --taint replace the value of the same key and effect')
    .addHelpText('after', examples)
    .action(async (options: CheckOptions) => {
      const { runCheck } = await import('./run-check');
      process.exitCode = await runCheck(options);
    });
}
