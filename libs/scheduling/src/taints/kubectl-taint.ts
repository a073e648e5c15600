import { parseLabelSelector } from '../labels/parse-selector';
import { refuse } from '../reason';
import { shellWords } from './shell-words';
import { parseTaintSpecs } from './taint-edit';

export interface KubectlTaint {
  readonly nodes: string[];
  readonly selector: string | null;
  readonly all: boolean;
  readonly specs: string[];
  readonly overwrite: boolean;
  readonly context: string | null;
}

const programs = new Set(['kubectl', 'k', 'oc']);
const nodeResource = /^(no|nodes?)$/i;
const nodePrefix = /^(no|nodes?)\//i;
const switches = new Set(['--all', '--overwrite']);
const shortFlags = new Map([
  ['-l', '--selector'],
  ['-n', '--namespace'],
  ['-o', '--output'],
]);
/** The last three change nothing about the edit. Any other flag is refused rather than ignored. */
const valueFlags = new Set(['--selector', '--context', '--namespace', '--output', '--field-manager']);

/** Reads `kubectl taint nodes …`. The leading words may be left out. */
export function parseKubectlTaint(lineOrArgs: string | readonly string[]): KubectlTaint {
  const { flags, words } = splitFlags(typeof lineOrArgs === 'string' ? shellWords(lineOrArgs) : lineOrArgs);
  const args = withoutCommand(words);
  const firstSpec = args.findIndex(isSpec);
  if (firstSpec < 0) refuse('kubectl_no_taint');
  const specs = args.slice(firstSpec);
  const stray = specs.find((word) => !isSpec(word));
  if (stray !== undefined) refuse('kubectl_name_after_taint', { name: stray });
  parseTaintSpecs(specs);

  const nodes = [...new Set(args.slice(0, firstSpec).map((name) => name.replace(nodePrefix, '')))];
  const selector = flags.get('--selector')?.trim() || null;
  if (selector !== null) parseLabelSelector(selector);
  const all = flags.get('--all') === 'true';
  const targets = [nodes.length > 0, selector !== null, all].filter(Boolean).length;
  if (targets !== 1) refuse(targets === 0 ? 'kubectl_no_target' : 'kubectl_many_targets');
  const overwrite = flags.get('--overwrite') === 'true';
  return { nodes, selector, all, specs, overwrite, context: flags.get('--context') ?? null };
}

function isSpec(word: string): boolean {
  return word.includes('=') || word.includes(':') || word.endsWith('-');
}

function withoutCommand(words: readonly string[]): string[] {
  const rest = [...words];
  if (programs.has(rest[0] ?? '')) {
    rest.shift();
    if (rest[0] !== 'taint') refuse('kubectl_not_taint');
  }
  const named = rest[0] === 'taint';
  if (named) rest.shift();
  if (nodeResource.test(rest[0] ?? '')) rest.shift();
  else if (named && !nodePrefix.test(rest[0] ?? '')) refuse('kubectl_not_taint');
  return rest;
}

function splitFlags(args: readonly string[]): { flags: Map<string, string>; words: string[] } {
  const flags = new Map<string, string>();
  const words: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? '';
    const match = /^(--[^=]+)(?:=(.*))?$/s.exec(arg) ?? /^(-[^-])(?:=?(.+))?$/s.exec(arg);
    if (!match) {
      if (arg !== '--') words.push(arg);
      continue;
    }
    const [, written = '', attached] = match;
    const flag = shortFlags.get(written) ?? written;
    if (switches.has(flag)) {
      if (attached !== undefined && attached !== 'true' && attached !== 'false') {
        refuse('kubectl_flag_unsupported', { flag: arg });
      }
      flags.set(flag, attached ?? 'true');
    } else if (valueFlags.has(flag)) {
      flags.set(flag, attached ?? args[++at] ?? refuse('kubectl_flag_needs_value', { flag: written }));
    } else {
      refuse('kubectl_flag_unsupported', { flag: written });
    }
  }
  return { flags, words };
}
