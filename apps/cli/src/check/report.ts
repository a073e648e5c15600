import { renderReason } from '@taintdeck/contract';
import {
  schedulableOn,
  severities,
  type ClusterState,
  type Finding,
  type Reason,
} from '@taintdeck/scheduling';
import { findingLines } from '../terminal/finding-lines';
import { impactLines } from '../terminal/impact-lines';
import { printableJson } from '../terminal/printable';
import type { Line } from '../terminal/terminal';
import { counted, heading } from '../terminal/wording';
import { columnsOf, groupLines, matrixLines } from './matrix';
import { cluster, type Preview } from './preview';
import { reasonLines } from './reasons';

export interface Report {
  /** After the change, where there is one. */
  readonly state: ClusterState;
  readonly findings: readonly Finding[];
  readonly notes: readonly Reason[];
  readonly preview: Preview | null;
}

export function* reportLines({ state, findings, preview }: Report, width: number): Generator<Line> {
  const after = preview ? ' after the change' : '';
  const columns = columnsOf(state);
  const sizes = [
    counted(state.nodes.length, 'node'),
    counted(state.workloads.length, 'workload'),
    counted(state.podCount, 'pod'),
  ];
  yield `Read ${sizes.join(', ')}.`;
  yield* heading(`Node groups${after}`);
  yield* groupLines(columns);
  if (state.workloads.length > 0) {
    yield* heading(`Placement${after}`);
    yield* matrixLines(state, columns, width);
  }
  const reasons = [...reasonLines(state, columns)];
  if (reasons.length > 0) yield* [...heading('Reasons'), ...reasons];

  const tally = severities.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [severity === 'info' ? `${count} info` : counted(count, severity)];
  });
  yield* heading(`Findings${after}${tally.length > 0 ? `: ${tally.join(', ')}` : ''}`);
  yield* findingLines(findings);
  if (!preview) return;
  yield* heading(`Impact: ${preview.changed} of ${counted(preview.targets, 'target node')} would change`);
  yield* impactLines(preview.impact);
  if (preview.advice.length > 0) yield* heading('Before you make this change');
  for (const { taint, reason } of preview.advice)
    yield `  ${taint ? `${taint}: ` : ''}${renderReason(reason)}`;
}

const rendered = (reason: Reason): object => ({ ...reason, message: renderReason(reason) });

function* jsonList<Entry>(entries: readonly Entry[], shape: (entry: Entry) => object): Generator<string> {
  yield '[';
  for (const [index, entry] of entries.entries())
    yield `${index > 0 ? ',' : ''}\n    ${printableJson(shape(entry))}`;
  yield entries.length > 0 ? '\n  ]' : ']';
}

/** Piece by piece, because thousands of workloads times thousands of nodes do not fit in one string. */
export function* reportJson({ state, findings, notes, preview }: Report): Generator<string> {
  yield '{\n  "workloads": ';
  yield* jsonList(state.workloads, (workload) => {
    const { kind, namespace, name } = workload;
    return { kind, namespace, name, schedulableOn: schedulableOn(state, workload) };
  });
  yield ',\n  "findings": ';
  yield* jsonList(findings, ({ rule, severity, subject, reason, consequence, remedy, keys, fix }) => ({
    rule,
    severity,
    cluster,
    subject,
    ...rendered(reason),
    consequence: rendered(consequence),
    remedy: rendered(remedy),
    keys,
    fix,
  }));
  yield ',\n  "notes": ';
  yield* jsonList(notes, rendered);
  if (preview) {
    yield `,\n  "impact": ${printableJson(preview.impact)},\n  "advice": `;
    yield* jsonList(preview.advice, ({ level, taint, reason }) => ({ level, taint, ...rendered(reason) }));
  }
  yield '\n}\n';
}
