import { dumpCommand } from '@taintdeck/contract';
import { admissionPlugins } from '@taintdeck/scheduling';
import { Option, type Command } from 'commander';
import { outputOption } from '../client/output';
import { repeated, oneSelector } from '../input/options';
import type { CheckOptions } from './run-check';

const examples = `
Examples:
  Explain a cluster:
${dumpCommand.replace(/^/gm, '    ')}
    taintdeck check -f cluster.json

  Fail a build when a chart can run nowhere:
    helm template ./chart | taintdeck check -f - -f nodes.yaml --fail-on error

  See what a taint would evict:
    taintdeck check -f cluster.json --taint maintenance=true:NoExecute -l pool=gpu

  See what the loss of a zone would do:
    taintdeck check -f cluster.json --without topology.kubernetes.io/zone=eu-west-1a

Admission plugins: ${admissionPlugins.join(', ')}.

Exit status: 0 done; 1 a finding reached --fail-on; 2 bad usage, or input that is unreadable, invalid, empty or has no Node.`;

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
