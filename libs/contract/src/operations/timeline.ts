import { z } from 'zod';
import { taint } from '../kubernetes-shapes';
import { operation } from '../operation';
import { named, type Shape } from '../shape';
import { changeFilter } from './changes';

const marks = z.array(
  named(
    'TimelineMark',
    z.object({
      from: z.string(),
      to: z.string(),
      changeId: z.string(),
      changeCount: z.int(),
      evictedCount: z.int(),
      autoscaling: z.boolean().describe('All of them are the comings and goings of autoscaled nodes.'),
    }),
    'Changes too close together to draw apart. `changeId` is the newest.',
  ),
);

const span = named(
  'TimelineSpan',
  z.object({
    from: z.string(),
    to: z.string(),
    nodeCount: z
      .int()
      .describe('The nodes that carried the taint. Very short spans are joined, and give the most.'),
  }),
);

const lane = named(
  'TimelineLane',
  z.object({
    cluster: z.string(),
    pool: z.string().nullable(),
    node: z.string().nullable().describe('Null in the lane of a pool.'),
    nodeCount: z.int().describe('The most nodes that it had at once.'),
    knownFrom: z.string().describe('Its bands say nothing of the time before this.'),
    marks,
    bands: z.array(named('TimelineBand', z.object({ taint, spans: z.array(span) }))),
    bandCount: z.int().describe('Including those left out. Taints that changed come first.'),
  }),
);

const timeline = named(
  'Timeline',
  z.object({
    from: z.string(),
    to: z.string(),
    partial: z.boolean().describe('Older changes match too; they are before `from`.'),
    marks,
    gaps: z.array(
      named(
        'TimelineGap',
        z.object({
          cluster: z.string(),
          from: z.string(),
          to: z.string(),
          changeId: z.string().nullable().describe('Null while the gap lasts.'),
        }),
      ),
    ),
    lanes: z.array(lane),
    laneCount: z
      .int()
      .describe('Including those left out. Those with the most changes other than autoscaling are kept.'),
  }),
);
export type Timeline = Shape<typeof timeline>;

export const getTimeline = operation({
  name: 'timeline',
  method: 'GET',
  path: '/history/timeline',
  summary: 'When the pools or nodes with matching changes carried each taint',
  access: 'read',
  params: changeFilter.omit({ withGaps: true }).extend({ lanes: z.enum(['pool', 'node']).default('pool') }),
  output: timeline,
});
