import { z } from 'zod';
import { labels, reason, taint } from '../kubernetes-shapes';
import { operation } from '../operation';
import { atParam, clusterFilter, named, pageFields, pageParams, type Shape } from '../shape';
import { gapFields } from './gaps';

export const node = named(
  'Node',
  z.object({
    cluster: z.string(),
    name: z.string(),
    pool: z.string().nullable(),
    labels,
    taints: z.array(taint),
    unschedulable: z.boolean(),
    odd: z.boolean().describe('Its lasting taints differ from those of most of its pool.'),
  }),
);
export type Node = Shape<typeof node>;

const nodeFilter = {
  ...clusterFilter,
  ...atParam,
  selector: z.string().optional().describe('A label selector, as for `kubectl -l`.'),
  search: z.string().optional().describe('Part of a node name, pool or taint.'),
  key: z.string().optional().describe('Only nodes with a taint of this key.'),
  effect: z.string().optional().describe('Only nodes with a taint of this effect.'),
  tainted: z.boolean().optional(),
};

export const missingClusters = z
  .array(named('MissingCluster', z.object({ cluster: z.string(), reason })))
  .describe('Clusters of which nothing is known, and so are not in the list.');

export const listNodes = operation({
  name: 'nodes',
  method: 'GET',
  path: '/nodes',
  summary: 'List nodes with their taints, by cluster and name',
  access: 'read',
  params: z.object({
    ...nodeFilter,
    pool: z.string().optional(),
    pooled: z.boolean().optional().describe('False keeps only nodes without a pool.'),
    oddFirst: z.boolean().default(false),
    ...pageParams,
  }),
  output: named(
    'NodePage',
    z.object({ ...pageFields(node), total: z.int(), missing: missingClusters, ...gapFields }),
  ),
});

export const pool = named(
  'Pool',
  z.object({
    cluster: z.string(),
    name: z.string().nullable().describe('Null for the nodes without a pool label.'),
    selector: z.string().nullable().describe('Selects the whole pool, for a plan.'),
    nodeCount: z.int(),
    cordonedCount: z.int(),
    oddCount: z.int(),
    taints: z.array(named('PoolTaint', z.object({ taint, nodeCount: z.int() }))),
  }),
);
export type Pool = Shape<typeof pool>;

export const listPools = operation({
  name: 'pools',
  method: 'GET',
  path: '/pools',
  summary: 'The same nodes folded by pool, with how many carry each taint',
  access: 'read',
  params: z.object({ ...nodeFilter, ...pageParams }),
  output: named(
    'PoolPage',
    z.object({ ...pageFields(pool), total: z.int(), missing: missingClusters, ...gapFields }),
  ),
});
