import { parseKubectlTaint } from '@taintdeck/scheduling';
import { Option, type Command } from 'commander';
import { connectionHelp } from '../client/connect';
import { outputOption } from '../client/output';
import { repeated, oneSelector, wholeNumber } from '../input/options';
import { instantAfter, secondsIn } from '../input/parse-time';
import { maxEvictionsOption, yesOption } from './carry-out';
import { submit, type SubmitOptions } from './submit';

interface TaintOptions extends SubmitOptions {
  readonly cluster: string[];
  readonly selector?: string;
  readonly all?: boolean;
  readonly overwrite?: boolean;
  readonly reason?: string;
  readonly for?: number;
  readonly drain?: boolean;
  readonly drainTimeout?: number;
  readonly fenceFirst?: boolean;
  readonly maxEvictions?: number;
  readonly canary?: number;
  readonly waveSize?: number;
  readonly pause?: number;
}

export function registerTaint(program: Command): void {
  const taint = program
    .command('taint')
    .description('change taints as kubectl does, but see the result first')
    .usage('nodes (NAME... | -l SELECTOR | --all) SPEC... --cluster NAME [options]')
    .argument('<words...>', '`nodes`, any names, then k=v:Effect, k:Effect, k:Effect- or k-')
    .requiredOption('--cluster <name>', 'the cluster; repeats', repeated)
    .option('-l, --selector <selector>', 'choose nodes by their labels', oneSelector)
    .option('--all', 'choose every node')
    .option('--overwrite', 'let a taint of the same key and effect get another value')
    .option('--dry-run', 'print the preview, and store nothing')
    .option('--reason <text>', 'why, for history (default: this command)')
    .option('--for <time>', 'undo it after this long, such as 2h', secondsIn)
    .option('--drain', 'evict within disruption budgets before adding NoExecute')
    .addOption(
      new Option('--drain-timeout <time>', 'when a drain gives up (default: 10m)')
        .argParser(secondsIn)
        .implies({ drain: true }),
    )
    .option('--fence-first', 'put NoSchedule on all targets before the first NoExecute')
    .addOption(maxEvictionsOption())
    .option(
      '--canary <nodes>',
      'go in waves, cluster by cluster, with this many first',
      wholeNumber(0, 10_000),
    )
    .option('--wave-size <nodes>', 'go in waves of this many', wholeNumber(0, 10_000))
    .option('--pause <time>', 'go in waves, with this long between them', secondsIn)
    .addOption(yesOption())
    .addOption(outputOption())
    .addHelpText(
      'after',
      `
It returns when the plan has finished. Ctrl-C stops only the watching; \`taintdeck plans cancel ID\` stops the plan.

Examples:
  taintdeck taint nodes -l pool=gpu dedicated=ml:NoSchedule --cluster eu --cluster us
  taintdeck taint nodes n1 maintenance:NoExecute --cluster eu --drain --for 2h --reason "Kernel upgrade"
  taintdeck taint nodes --all dedicated- --cluster eu --dry-run
${connectionHelp}`,
    )
    .action(changeTaints);
  for (const kubectls of ['--dry-run=client', '--dry-run=server'])
    taint.addOption(new Option(kubectls).implies({ dryRun: true }).hideHelp());
}

async function changeTaints(words: string[], options: TaintOptions): Promise<void> {
  const { cluster: clusters, overwrite, fenceFirst, canary, waveSize: size, pause: pauseSeconds } = options;
  const args = [
    'taint',
    ...words,
    ...(options.selector === undefined ? [] : ['-l', options.selector]),
    ...(options.all ? ['--all'] : []),
  ];
  const { nodes, selector, all, specs } = parseKubectlTaint(args);
  const body = {
    reason: options.reason ?? ['taintdeck', ...args].join(' ').slice(0, 500),
    taints: [
      { clusters, specs, overwrite, ...(all ? { all } : selector === null ? { nodes } : { selector }) },
    ],
    strategy: options.drain ? ('drain' as const) : ('direct' as const),
    drainTimeoutSeconds: options.drainTimeout,
    fenceFirst,
    maxEvictions: options.maxEvictions,
    waves: (canary ?? size ?? pauseSeconds) === undefined ? undefined : { canary, size, pauseSeconds },
    expiresAt: options.for === undefined ? undefined : instantAfter(options.for),
  };
  await submit(body, options);
}
