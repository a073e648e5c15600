import { describeSeen, workloadKey, worstSeenFirst, type Plan } from '@taintdeck/contract';
import { readyText, storyOf, toned } from '../terminal/impact-lines';
import { headerRow, table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { heading, subjectName } from '../terminal/wording';

/** What became of each workload, beside the prediction. */
export function* aftermathLines({ id, aftermath, impact }: Plan): Generator<Line> {
  const { harmed, folds } = storyOf(impact);
  const predicted = new Map(
    [...harmed, ...folds.flatMap(({ stories }) => stories)].map((story) => [story.key, readyText(story)]),
  );
  for (const { cluster, asOf, settled, unknown, workloads, hidden } of aftermath) {
    yield* heading(`Workloads in ${cluster}${asOf === null ? '' : `, as of ${asOf}`}`);
    if (unknown) yield `  ${unknown.message}`;
    const rows = workloads.toSorted(worstSeenFirst).map((workload) => {
      const { label, tone } = describeSeen(workload);
      return [
        subjectName(workload),
        predicted.get(workloadKey({ ...workload, cluster })) ?? '',
        `${workload.ready} ready`,
        toned(label, tone),
        workload.why?.message ?? '',
      ];
    });
    if (rows.length > 0) yield* table([headerRow('WORKLOAD', 'PREDICTED', 'SEEN'), ...rows], '  ');
    if (hidden > 0) yield `  ${hidden} more in namespaces that you may not see.`;
    if (!settled) yield `  They are still watched. To look again: taintdeck plans show ${id}`;
  }
}
