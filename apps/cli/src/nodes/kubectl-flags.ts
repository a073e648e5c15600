import { InvalidArgumentError, Option, type Command } from 'commander';
import parseDuration from 'parse-duration';
import { addSpellings } from '../plans/edit-options';
import { UsageError } from '../terminal/failure';

/** A flag of kubectl's that Taintdeck has no use for. */
interface Foreign {
  readonly flags: string;
  readonly why: string;
  /** It cannot change what happens to a cluster, so it gets a note and no refusal. */
  readonly harmless?: boolean;
  /** The values that ask for what Taintdeck does anyway. */
  readonly agrees?: RegExp;
}

const ownConnection = 'the Taintdeck server talks to the cluster, with its own credentials';
const taking = (names: string): string[] => names.split(' ').map((name) => `--${name} <value>`);

const globalFlags: readonly Foreign[] = [
  ...[
    ...taking('kubeconfig kuberc user username password token as as-group as-uid'),
    ...taking('certificate-authority client-certificate client-key tls-server-name'),
    '-s, --server <value>',
    '--insecure-skip-tls-verify',
  ].map((flags) => ({
    flags,
    why: `${ownConnection}. Name the cluster with --cluster, and yourself with TAINTDECK_TOKEN`,
  })),
  ...[...taking('request-timeout cache-dir'), '--disable-compression', '--match-server-version'].map(
    (flags) => ({
      flags,
      why: ownConnection,
      harmless: true,
    }),
  ),
  ...['-v, --v <value>', ...taking('vmodule log-flush-frequency profile profile-output')].map((flags) => ({
    flags,
    why: "it is about kubectl's own diagnostics",
    harmless: true,
  })),
  { flags: '-n, --namespace <value>', why: 'nodes are in no namespace', harmless: true },
  { flags: '--warnings-as-errors', why: 'no warning stops a plan. Read them first with --dry-run' },
];

const drainFlags: readonly Foreign[] = [
  { flags: '--chunk-size <value>', why: 'the server has the lists already', harmless: true },
  {
    flags: '--disable-eviction',
    why: 'pods go only through the Eviction API, so that disruption budgets hold',
  },
  { flags: '--pod-selector <value>', why: 'a drain moves every pod that it can, and not some', agrees: /^$/ },
  {
    flags: '--grace-period <value>',
    why: 'each pod gets its own grace period, as with -1',
    agrees: /^-[1-9]\d*$/,
  },
  {
    flags: '--skip-wait-for-delete-timeout <value>',
    why: 'a node is not empty while a pod is still terminating. Limit the wait with --timeout',
    agrees: /^(0|-\d+)$/,
  },
];

/** What Go reads as a boolean. */
const [truths, untruths] = [
  ['true', 'True', 'TRUE', 't', 'T', '1'],
  ['false', 'False', 'FALSE', 'f', 'F', '0'],
];

/** Lets a switch be written as `--flag=true` or `--flag=false`. */
export function addSwitchValues(
  command: Command,
  flag: string,
  key = new Option(flag).attributeName(),
): void {
  const spellings = [...truths, ...untruths].map(
    (word) => [`${flag}=${word}`, truths.includes(word)] as const,
  );
  addSpellings(command, key, Object.fromEntries(spellings));
}

export function addForeignFlags(command: Command): void {
  for (const { flags } of foreignTo(command)) {
    const option = new Option(flags).hideHelp();
    command.addOption(option);
    if (option.isBoolean()) addSwitchValues(command, flags);
  }
}

const foreignTo = (command: Command): readonly Foreign[] =>
  command.name() === 'drain' ? [...drainFlags, ...globalFlags] : globalFlags;

/** Refuses a flag that cannot be honoured, and gives a note for each that does nothing. No value is quoted, since it may be a secret. */
export function judgeForeignFlags(command: Command): string[] {
  return foreignTo(command).flatMap(({ flags, why, harmless, agrees }) => {
    const option = new Option(flags);
    const value = command.getOptionValue(option.attributeName()) as string | boolean | undefined;
    if (value === undefined || value === false || agrees?.test(String(value))) return [];
    if (harmless) return `--${option.name()} has no effect here: ${why}.`;
    throw new UsageError(`--${option.name()} cannot be honoured: ${why}.`);
  });
}

/** kubectl also takes its global flags ahead of the verb, as in `kubectl --context eu drain n1`. */
export function verbFirst(args: readonly string[]): string[] {
  const options = [...taking('context cluster'), ...globalFlags.map(({ flags }) => flags)].map(
    (flags) => new Option(flags),
  );
  let at = 0;
  for (let arg = args[at]; arg?.startsWith('-'); arg = args[at])
    at += options.some(({ long, short, required }) => required && [long, short].includes(arg)) ? 2 : 1;
  const verb = args[at] ?? '';
  return ['drain', 'cordon', 'uncordon'].includes(verb) ? [verb, ...args.toSpliced(at, 1)] : [...args];
}

export const longestTimeoutSeconds = 86_400;

/** One of Go's durations, such as `5m0s` or `1.5h`, in whole seconds. */
export function parseTimeout(text: string): number {
  const seconds = /^(0|(\d+(\.\d+)?(ms|[smh]))+)$/.test(text) ? parseDuration(text, 's') : null;
  if (seconds === null)
    throw new InvalidArgumentError('Give a time with its unit, such as 300s, 5m or 1h30m.');
  if (seconds > longestTimeoutSeconds) throw new InvalidArgumentError('The most is 24h.');
  return Math.ceil(seconds);
}
