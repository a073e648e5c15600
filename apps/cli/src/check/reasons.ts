import { renderReason } from '@taintdeck/contract';
import type { Verdict } from '@taintdeck/scheduling';
import type { Line } from '../terminal/terminal';
import { marked, marks, verdictSentences, type Sentence } from '../terminal/verdict-sentences';
import { someOf, subjectName } from '../terminal/wording';
import type { Column } from './matrix';
import type { WorkloadRow } from './rows';

type Mark = Sentence[0];

const order: readonly Mark[] = [
  'blocked',
  'not-now',
  'evicted-later',
  'discouraged',
  'not-selected',
  'tolerated',
  'note',
];

/** Taints are beside the point on a node that the workload does not select. */
function sentencesOf(verdict: Verdict): Sentence[] {
  // What the verdict leaves out has been judged too, or is named once for the whole workload.
  return verdictSentences({ ...verdict, unmodelled: [] }).filter(
    ([mark]) => verdict.fit !== 'not-selected' || mark === 'not-selected',
  );
}

/** Each sentence once, with the groups that it holds for. */
function reasonsOf({ cells, notJudged }: WorkloadRow): Line[] {
  const byText = new Map<string, { mark: Mark; nodes: Map<Column, number> }>();
  const add = (column: Column, count: number, mark: Mark, text: string): void => {
    const nodes = byText.get(text)?.nodes ?? new Map<Column, number>();
    byText.set(text, { mark, nodes: nodes.set(column, (nodes.get(column) ?? 0) + count) });
  };
  for (const { column, parts, obstacles } of cells) {
    for (const { verdict, count } of parts)
      for (const [mark, text] of sentencesOf(verdict)) add(column, count, mark, text);
    for (const { reason, nodeCount } of obstacles) add(column, nodeCount, 'not-now', renderReason(reason));
  }
  const lines = [...byText]
    .sort(([, a], [, b]) => order.indexOf(a.mark) - order.indexOf(b.mark))
    .map(([text, { mark, nodes }]) => {
      const labels = [...nodes].map(([{ label, group }, count]) =>
        count < group.nodes.length ? `${label} ${count}/${group.nodes.length}` : label,
      );
      return ['  ', { text: `${marks[mark].shape} ${someOf(labels, 5)}: `, tone: marks[mark].tone }, text];
    });
  // That the pods are unknown holds for every workload, and heads the report.
  const doubts = notJudged.filter(({ params }) => params.kind !== 'Pod').map((part) => renderReason(part));
  return [...lines, ...doubts.filter((text) => !byText.has(text)).map((text) => marked(['note', text]))];
}

/** Workloads with the same reasons share one entry. */
export function* reasonLines(rows: readonly WorkloadRow[]): Generator<Line> {
  const entries = new Map<string, { names: string[]; lines: Line[] }>();
  for (const row of rows) {
    const lines = reasonsOf(row);
    if (lines.length === 0) continue;
    const key = JSON.stringify(lines);
    const entry = entries.get(key) ?? { names: [], lines };
    entry.names.push(subjectName(row.workload));
    entries.set(key, entry);
  }
  let first = true;
  for (const { names, lines } of entries.values()) {
    if (!first) yield '';
    first = false;
    yield* names;
    yield* lines;
  }
}
