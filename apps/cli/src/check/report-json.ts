import { pendingPods } from '@taintdeck/contract';
import { compareCodeUnits, fitsNow, schedulableOn, subjectOf } from '@taintdeck/scheduling';
import { printableJson } from '../terminal/printable';
import { findingJson, jsonList, rendered } from './json-parts';
import { cluster } from './preview';
import type { Report } from './report';
import { waitingPods } from './waiting-pods';

/** Piece by piece, because thousands of workloads times thousands of nodes do not fit in one string. */
export function* reportJson({ state, findings, notes, preview, harm }: Report): Generator<string> {
  yield '{\n  "workloads": ';
  yield* jsonList(state.workloads, (workload) => {
    const { kind, namespace, name } = workload;
    const { nodes, notJudged } = fitsNow(state, workload);
    return {
      kind,
      namespace,
      name,
      // In the order that a script's own sort gives.
      schedulableOn: schedulableOn(state, workload).toSorted(compareCodeUnits),
      fitsNow: nodes.map((node) => node.name).sort(compareCodeUnits),
      notJudged: notJudged.map(rendered),
    };
  });
  yield `,\n  "unread": ${printableJson(state.unreadable)},\n  "pending": `;
  yield* jsonList(waitingPods(state), ({ workload, pending }) => ({
    ...subjectOf(workload),
    ...pendingPods.parse(pending),
  }));
  yield ',\n  "findings": ';
  yield* jsonList(findings, (finding) => findingJson({ ...finding, cluster }));
  yield ',\n  "notes": ';
  yield* jsonList(notes, rendered);
  if (preview) {
    yield `,\n  "impact": ${printableJson(preview.impact)},\n  "advice": `;
    yield* jsonList(preview.advice, ({ level, taint, reason }) => ({ level, taint, ...rendered(reason) }));
    yield ',\n  "harm": ';
    yield* jsonList(harm, ({ reason, ...rest }) => ({ ...rest, ...rendered(reason) }));
  }
  yield '\n}\n';
}
