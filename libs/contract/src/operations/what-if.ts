import { z } from 'zod';
import { reason } from '../kubernetes-shapes';
import { operation } from '../operation';
import { named, pageFields, pageParams, type Shape } from '../shape';
import { impact } from './impact';
import { longestList, omitted } from './long-lists';

/** More names than this do not fit in an address. */
export const mostNamesInLoss = 100;

const names = z.array(z.string().min(1).max(253)).max(mostNamesInLoss).optional();

const simulatedAt = z.string().describe('When the simulation read the cluster.');

const whatIf = named(
  'WhatIf',
  z.object({
    cluster: z.string(),
    simulatedAt,
    nodeCount: z.int().describe('How many nodes are lost.'),
    nodesLeft: z.int(),
    nodes: z.array(z.string()).describe('The lost nodes, by name.'),
    impact,
    omitted,
  }),
);
export type WhatIf = Shape<typeof whatIf>;

export const getWhatIf = operation({
  name: 'whatIf',
  method: 'GET',
  path: '/clusters/{cluster}/what-if',
  summary: 'The impact of losing, all at once, every node that any of the parameters names',
  access: 'read',
  params: z.object({
    cluster: z.string(),
    zone: names,
    pool: names,
    selector: z.string().max(2000).optional().describe('A label selector, as for `kubectl -l`.'),
    node: names,
    listLimit: z
      .int()
      .min(1)
      .max(longestList.ofImpact)
      .default(1000)
      .describe('How many entries of each list to give.'),
  }),
  output: whatIf,
});

const outageCounts = named(
  'OutageCounts',
  z.object({
    lasting: z.int().describe('Workloads for which no replacement is sure to start.'),
    brief: z.int().describe('Workloads that are down only until a replacement is ready.'),
  }),
);

export const loss = named(
  'Loss',
  z.object({
    type: z.string().describe('`zone` or `pool`.'),
    name: z.string(),
    nodeCount: z.int(),
    complete: z.boolean().describe('Zero counts mean "safe" only when this is true.'),
    unknown: z.array(reason),
    counts: outageCounts,
    hidden: outageCounts,
    outages: z
      .array(
        named(
          'LossOutage',
          z.object({ kind: z.string(), namespace: z.string(), name: z.string(), lasting: z.boolean() }),
        ),
      )
      .describe('The workloads that would have no ready pod, lasting outages first.'),
    omitted: z.int().describe('How many more `outages` there are than `listLimit` allows.'),
  }),
  '`counts` includes workloads in namespaces that you may not see; `hidden` is that part of it.',
);
export type Loss = Shape<typeof loss>;

export const listLosses = operation({
  name: 'losses',
  method: 'GET',
  path: '/clusters/{cluster}/losses',
  summary: 'For each zone and each pool, the workloads that its loss would take down, worst first',
  access: 'read',
  params: z.object({
    cluster: z.string(),
    listLimit: z
      .int()
      .min(0)
      .max(longestList.ofLoss)
      .default(20)
      .describe('How many outages of each loss to name.'),
    ...pageParams,
  }),
  output: named(
    'LossPage',
    z.object({
      ...pageFields(loss),
      total: z.int(),
      simulatedAt: simulatedAt.describe(
        'When the simulation read the cluster. The table is kept for 5 seconds to 5 minutes.',
      ),
      observedAt: z.string().nullable().describe('The age of the data that it rests on.'),
    }),
  ),
});
