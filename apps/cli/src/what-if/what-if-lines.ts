import type { listLosses, Loss, OutputOf, WhatIf } from '@taintdeck/contract';
import { impactLines } from '../terminal/impact-lines';
import { headerRow, section, table, type Row } from '../terminal/table';
import type { Line, Span, Tone } from '../terminal/terminal';
import { counted, subjectName } from '../terminal/wording';

const namedNodes = 4;

export function* whatIfLines({ cluster, nodes, nodeCount, nodesLeft, impact }: WhatIf): Generator<Line> {
  const lost = `${nodeCount.toLocaleString('en')} of ${counted(nodeCount + nodesLeft, 'node')}`;
  const rest = nodeCount > namedNodes ? ` and ${nodeCount - namedNodes} more` : '';
  yield [
    { text: `If ${cluster} loses ${lost}`, tone: 'bold' },
    ` (${nodes.slice(0, namedNodes).join(', ')}${rest}):`,
  ];
  yield* impactLines(impact);
}

export function* lossTableLines(
  cluster: string,
  { items, simulatedAt }: OutputOf<typeof listLosses>,
): Generator<Line> {
  const [worst] = items;
  if (!worst) {
    yield `No node of ${cluster} has a zone or a pool label. Say what is lost with --selector or --node.`;
    return;
  }
  yield* [[answerOf(worst, items)], ''];
  yield* table([
    headerRow('LOSS OF', 'NODES', 'STAY DOWN', 'BRIEFLY DOWN'),
    ...items.map((loss) => [
      nameOf(loss),
      String(loss.nodeCount),
      figure(loss.counts.lasting, loss, 'red'),
      figure(loss.counts.brief, loss, 'yellow'),
    ]),
  ]);
  const doubts = new Set(items.flatMap(({ unknown }) => unknown.map(({ message }) => message)));
  yield* section(
    'Not known',
    [...doubts].map((message) => [message]),
  );
  for (const loss of items) {
    const hidden = loss.hidden.lasting + loss.hidden.brief;
    yield* section(`Down without ${nameOf(loss)}`, [
      ...loss.outages.map(outageRow),
      ...(loss.omitted > 0 ? [[`${loss.omitted} more`, `--${loss.type} ${loss.name} lists them`]] : []),
      ...(hidden > 0 ? [[counted(hidden, 'workload'), 'in namespaces that you may not see']] : []),
    ]);
  }
  yield* ['', [{ text: `Simulated at ${simulatedAt}.`, tone: 'dim' }]];
}

const nameOf = ({ type, name }: Loss): string => `${type} ${name}`;

function answerOf(worst: Loss, losses: readonly Loss[]): Span {
  const { lasting, brief } = worst.counts;
  const complete = losses.every((loss) => loss.complete);
  if (lasting + brief === 0) {
    return complete
      ? { text: 'No workload would be down after the loss of any one zone or pool.', tone: 'green' }
      : { text: 'Unknown: no outage was found, but not everything could be judged.', tone: 'yellow' };
  }
  const more = brief > 0 ? `, and ${brief} more would be down briefly` : '';
  const harm =
    lasting === 0
      ? `${counted(brief, 'workload')} would be down briefly`
      : `${counted(lasting, 'workload')} would stay down${more}`;
  return {
    text: `The worst ${complete ? '' : 'known '}loss is ${nameOf(worst)}: ${harm}.`,
    tone: lasting > 0 ? 'red' : 'yellow',
  };
}

function figure(count: number, { complete }: Loss, tone: Tone): Span {
  if (count === 0) return complete ? { text: '0' } : { text: 'unknown', tone: 'yellow' };
  return { text: complete ? String(count) : `at least ${count}`, tone };
}

function outageRow(outage: Loss['outages'][number]): Row {
  const end: Span = outage.lasting
    ? { text: 'stays down', tone: 'red' }
    : { text: 'down until a replacement is ready', tone: 'yellow' };
  return [subjectName(outage), end];
}
