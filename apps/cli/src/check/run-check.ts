import { renderReason } from '@taintdeck/contract';
import { readManifests } from '@taintdeck/manifests';
import { findingsOf, severities, stateOf } from '@taintdeck/scheduling';
import { UsageError } from '../failure';
import { Terminal } from '../terminal/terminal';
import { counted } from '../terminal/wording';
import { previewOf } from './preview';
import { reportJson, reportLines, type Report } from './report';
import { sourcesOf } from '../input/sources';
import { taintChangeOf, type TaintFlags } from './taint-change';

export interface CheckOptions extends TaintFlags {
  readonly filename: readonly string[];
  readonly recursive?: boolean;
  readonly output: 'table' | 'json';
  readonly failOn?: 'error' | 'warning';
  readonly poolLabel?: string;
  readonly comparisonOperators?: boolean;
}

async function reportOf(options: CheckOptions): Promise<Report> {
  const { comparisonOperators = false, poolLabel = null } = options;
  const change = taintChangeOf(options);
  const sources = await sourcesOf(options.filename, options.recursive ?? false);
  const { records, notes } = await readManifests(sources, { comparisonOperators });
  const before = stateOf(records, { comparisonOperators, poolLabel });
  if (poolLabel !== null && !before.nodes.some(({ labels }) => Object.hasOwn(labels, poolLabel))) {
    throw new UsageError(`No node in the input has the label "${poolLabel}".`);
  }
  const now = new Date();
  const preview = change && previewOf(before, change(before), now);
  const state = preview?.after ?? before;
  return { state, findings: findingsOf(state, { now }), notes, preview };
}

/** Returns the exit status. */
export async function runCheck(options: CheckOptions): Promise<number> {
  const report = await reportOf(options);
  const [output, messages] = [new Terminal(process.stdout), new Terminal(process.stderr)];
  if (options.output === 'json') await output.write(reportJson(report));
  else await output.print(reportLines(report, output.width));
  await messages.print(report.notes.map((note) => [{ text: 'note: ', tone: 'cyan' }, renderReason(note)]));

  const { failOn } = options;
  if (!failOn) return 0;
  const failing = report.findings.filter(
    ({ severity }) => severities.indexOf(severity) <= severities.indexOf(failOn),
  );
  if (failing.length === 0) return 0;
  await messages.print([`taintdeck: ${counted(failing.length, 'finding')} reached --fail-on ${failOn}.`]);
  return 1;
}
