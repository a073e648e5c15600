import { pendingPods, renderReason } from '@taintdeck/contract';
import { fitsNow, schedulableOn, subjectOf, type Reason } from '@taintdeck/scheduling';
import { printableJson } from '../terminal/printable';
import { cluster } from './preview';
import type { Report } from './report';
import { waitingPods } from './waiting-pods';

const rendered = (reason: Reason): object => ({ ...reason, message: renderReason(reason) });

function* jsonList<Entry>(entries: Iterable<Entry>, shape: (entry: Entry) => object): Generator<string> {
  let count = 0;
  yield '[';
  for (const entry of entries) yield `${count++ > 0 ? ',' : ''}\n    ${printableJson(shape(entry))}`;
  yield count > 0 ? '\n  ]' : ']';
}

/** Piece by piece, because thousands of workloads times thousands of nodes do not fit in one string. */
export function* reportJson({ state, findings, notes, preview }: Report): Generator<string> {
  yield '{\n  "workloads": ';
  yield* jsonList(state.workloads, (workload) => {
    const { kind, namespace, name } = workload;
    const { nodes, notJudged } = fitsNow(state, workload);
    return {
      kind,
      namespace,
      name,
      schedulableOn: schedulableOn(state, workload),
      fitsNow: nodes.map((node) => node.name),
      notJudged: notJudged.map(rendered),
    };
  });
  yield `,\n  "unread": ${printableJson(state.unreadable)},\n  "pending": `;
  yield* jsonList(waitingPods(state), ({ workload, pending }) => ({
    ...subjectOf(workload),
    ...pendingPods.parse(pending),
  }));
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
