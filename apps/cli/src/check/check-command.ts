import { Option, type Command } from 'commander';
import { outputOption } from '../client/output';
import { repeated, oneSelector } from '../input/options';
import type { CheckOptions } from './run-check';

const examples = `
Examples:
  Explain a cluster:
    kubectl get nodes,deploy,sts,ds,rs,cj,job,pdb,runtimeclass,pods -A -o json | taintdeck check -f -

  Fail a build when a chart can run nowhere:
    helm template ./chart | taintdeck check -f - -f nodes.yaml --fail-on error

  See what a taint would evict:
    taintdeck check -f cluster.json --taint maintenance=true:NoExecute -l pool=gpu

Exit status: 0 done; 1 a finding reached --fail-on; 2 bad usage, or input that is unreadable, invalid or has no Node.`;

export function registerCheck(program: Command): void {
  program
    .command('check')
    .description('explain placement from manifests and dumps, with no server or cluster')
    .requiredOption(
      '-f, --filename <path>',
      'a YAML or JSON file, a directory of them, or - for stdin; repeats',
      repeated,
    )
    .option('-R, --recursive', 'read subdirectories too')
    .addOption(outputOption())
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 on a finding this severe or worse').choices([
        'error',
        'warning',
      ]),
    )
    .option('--pool-label <key>', "the label that names a node's pool (default: detected)")
    .option('--comparison-operators', 'let Gt and Lt tolerations match, as their feature gate does')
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
