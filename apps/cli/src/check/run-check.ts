import { renderReason } from '@taintdeck/contract';
import { readManifests } from '@taintdeck/manifests';
import { admissionNotes, findingsOf, severities, stateOf, unseenAutoscaler } from '@taintdeck/scheduling';
import { UsageError } from '../terminal/failure';
import { Terminal } from '../terminal/terminal';
import { counted } from '../terminal/wording';
import { admissionOf } from './admission-flags';
import { nodesSelectedBy } from './node-selector';
import { previewOf } from './preview';
import { reportLines, type Report } from './report';
import { reportJson } from './report-json';
import { sourcesOf } from '../input/sources';
import { taintChangeOf, type TaintFlags } from './taint-change';

export interface CheckOptions extends TaintFlags {
  readonly filename: readonly string[];
  readonly recursive?: boolean;
  readonly output: 'table' | 'json';
  readonly failOn?: 'error' | 'warning';
  readonly poolLabel?: string;
  readonly comparisonOperators?: boolean;
  readonly admission?: readonly string[];
  readonly without?: string;
}

async function reportOf(options: CheckOptions): Promise<Report> {
  const { comparisonOperators = false, poolLabel = null, without } = options;
  const change = taintChangeOf(options);
  const loss =
    without === undefined
      ? null
      : nodesSelectedBy(without, 'Give --without the labels of the nodes to lose.');
  const admission = admissionOf(options.admission ?? []);
  const { sources, notes: leftOut } = await sourcesOf(options.filename, options.recursive ?? false);
  const { records, unread, notes } = await readManifests(sources, { comparisonOperators });
  const before = stateOf(records, { comparisonOperators, poolLabel, admission }, unread);
  if (poolLabel !== null && !before.nodes.some(({ labels }) => Object.hasOwn(labels, poolLabel))) {
    throw new UsageError(`No node in the input has the label "${poolLabel}".`);
  }
  const now = new Date();
  const preview =
    change || loss ? previewOf(before, change?.(before) ?? [], loss?.(before) ?? [], now) : null;
  const state = preview?.after ?? before;
  const inferred = [...admissionNotes(before), unseenAutoscaler(before) ?? []].flat();
  return {
    before,
    state,
    findings: findingsOf(state, { now }),
    notes: [...leftOut, ...notes, ...inferred],
    preview,
  };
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
