import { z } from 'zod';
import { reason } from '../kubernetes-shapes';
import { operation } from '../operation';
import { clusterFilter, instant, named, type Shape } from '../shape';

const recordGap = named(
  'RecordGap',
  z.object({
    cluster: z.string(),
    kind: z.string().nullable().describe('Set when only this kind could not be read.'),
    from: z.string(),
    to: z.string().nullable().describe('Null while it lasts.'),
    changeId: z.string().nullable().describe('Its record in history, which is written when it ends.'),
    reason,
  }),
  'A time in which a cluster was not being watched.',
);
export type RecordGap = Shape<typeof recordGap>;

/** In the reply of every operation that takes an instant. */
export const gapFields = {
  gaps: z
    .array(recordGap)
    .optional()
    .describe(
      'Present when a cluster was not being watched at the time asked for, so that the answer may be wrong.',
    ),
};

export const listGaps = operation({
  name: 'historyGaps',
  method: 'GET',
  path: '/history/gaps',
  summary: 'List the clusters that were not being watched at an instant',
  access: 'read',
  params: z.object({ ...clusterFilter, at: instant }),
  output: named('RecordGapList', z.object({ items: z.array(recordGap) })),
});
