import { largestBatch, type Draft, type rollingInput } from '@taintdeck/contract';
import { Option, type Command } from 'commander';
import { wholeNumber } from '../input/options';
import { secondsBetween } from '../input/parse-time';
import { UsageError } from '../terminal/failure';
import { parseWindow, windowExample, type Window } from './parse-window';

export interface RollingOptions {
  readonly batch?: number;
  readonly hold?: number;
  readonly until?: 'released' | 'rebooted';
  readonly window?: Window;
  readonly recoveryTimeout?: number;
  readonly allowNodesDown?: boolean;
}

export function addRollingOptions(command: Command): void {
  const options = [
    new Option('--batch <nodes>', 'the most that are out at one time (default: 1)').argParser(
      wholeNumber(1, largestBatch),
    ),
    new Option('--hold <time>', 'give each node back this long after it is empty')
      .argParser(secondsBetween(0, '7d'))
      .conflicts('until'),
    new Option('--until <event>', 'or give it back then').choices(['released', 'rebooted']),
    new Option('--window <window>', `start batches only then, such as ${windowExample}`).argParser(
      (text, earlier: Window | undefined) => {
        if (earlier) throw new UsageError('A plan has one --window. It can name several days.');
        return parseWindow(text);
      },
    ),
    new Option(
      '--recovery-timeout <time>',
      'pause if nodes or workloads take longer to be Ready again (default: 10m)',
    ).argParser(secondsBetween(1, '24h')),
    new Option('--allow-nodes-down', 'start a batch although some node is not Ready'),
  ];
  command.optionsGroup('Rolling, a few nodes at a time (needs --hold or --until):');
  // A rolling plan makes its own batches, and gives each node back itself.
  for (const option of options) command.addOption(option.conflicts(['for', 'canary', 'waveSize', 'pause']));
}

/** Undefined when no flag asks for a rolling plan. */
export function rollingOf(options: RollingOptions): Draft<typeof rollingInput> | undefined {
  const { batch, hold: holdSeconds, until, window, recoveryTimeout, allowNodesDown } = options;
  const rolling = {
    batch,
    holdSeconds,
    until,
    window,
    recoveryTimeoutSeconds: recoveryTimeout,
    allowNodesDown,
  };
  if (Object.values(rolling).every((value) => value === undefined)) return undefined;
  if ((holdSeconds ?? until) === undefined)
    throw new UsageError(
      'A rolling plan gives each node back, so say when: --hold 10m, --until released or --until rebooted.',
    );
  return rolling;
}
