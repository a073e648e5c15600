import { judgeGroup, type ClusterState, type Verdict, type Workload } from '@taintdeck/scheduling';
import type { Line, Span } from '../terminal/terminal';
import { marks, verdictSentences, type Sentence } from '../terminal/verdict-sentences';
import { someOf, subjectName } from '../terminal/wording';
import type { Column } from './matrix';

const order: readonly Sentence[0][] = [
  'blocked',
  'evicted-later',
  'discouraged',
  'not-selected',
  'tolerated',
  'note',
];

/** Taints are beside the point on a node that the workload does not select. */
function sentencesOf(verdict: Verdict): Sentence[] {
  return verdictSentences(verdict).filter(
    ([mark]) => verdict.fit !== 'not-selected' || mark === 'not-selected',
  );
}

/** Each sentence once, with the groups that it holds for. */
function reasonsOf(state: ClusterState, workload: Workload, columns: readonly Column[]): (string | Span)[][] {
  const byText = new Map<string, { mark: Sentence[0]; nodes: Map<Column, number> }>();
  for (const column of columns) {
    for (const { verdict, count } of judgeGroup(state, workload, column.group)) {
      for (const [mark, text] of sentencesOf(verdict)) {
        const nodes = byText.get(text)?.nodes ?? new Map<Column, number>();
        byText.set(text, { mark, nodes: nodes.set(column, (nodes.get(column) ?? 0) + count) });
      }
    }
  }
  return [...byText]
    .sort(([, a], [, b]) => order.indexOf(a.mark) - order.indexOf(b.mark))
    .map(([text, { mark, nodes }]) => {
      const labels = [...nodes].map(([{ label, group }, count]) =>
        count < group.nodes.length ? `${label} ${count}/${group.nodes.length}` : label,
      );
      return ['  ', { text: `${marks[mark].shape} ${someOf(labels, 5)}: `, tone: marks[mark].tone }, text];
    });
}

/** Workloads with the same reasons share one entry. */
export function* reasonLines(state: ClusterState, columns: readonly Column[]): Generator<Line> {
  const entries = new Map<string, { names: string[]; lines: Line[] }>();
  for (const workload of state.workloads) {
    const lines = reasonsOf(state, workload, columns);
    if (lines.length === 0) continue;
    const key = JSON.stringify(lines);
    const entry = entries.get(key) ?? { names: [], lines };
    entry.names.push(subjectName(workload));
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
