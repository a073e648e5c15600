import { z } from 'zod';
import { labels, subject, taint, toleration } from '../kubernetes-shapes';
import { operation } from '../operation';
import { instant, named, pageFields, pageParams, type Shape } from '../shape';
import { gapFields } from './gaps';

const side = named(
  'ComparedSide',
  z.object({
    taints: z.array(taint).describe('For a pool, the lasting taints that all of its nodes have.'),
    partialTaints: z.array(taint).describe('Those that only some nodes of a pool have.'),
    cordoned: z.boolean(),
    tolerations: z.array(toleration),
    labels: labels.describe(
      'Those that workloads on either side read. For a pool, those that all of its nodes share.',
    ),
    nodeSelector: labels,
    requiredAffinity: z.unknown().describe('The terms, as in a pod spec, or null.'),
  }),
);

const difference = named(
  'FleetDifference',
  z.object({ subject, left: side.nullable(), right: side.nullable() }),
  'A `Node`, a `Pool` or a workload; null on the side where it does not exist. The pool without a name holds the nodes without one.',
);
export type FleetDifference = Shape<typeof difference>;

export const compareStates = operation({
  name: 'comparison',
  method: 'GET',
  path: '/history/compare',
  summary: 'Compare one cluster at two instants, node by node, or two clusters, pool by pool',
  access: 'read',
  params: z.object({
    left: z.string().describe('A cluster.'),
    leftAt: instant.optional().describe('Without it, the present. An instant in the future is refused.'),
    right: z.string().optional().describe('Without it, the same cluster.'),
    rightAt: instant.optional(),
    ...pageParams,
  }),
  output: named(
    'Comparison',
    z.object({
      ...pageFields(difference),
      total: z.int(),
      unknownKinds: z.array(z.string()).describe('Kinds that cannot be read on a side, and are left out.'),
      ...gapFields,
    }),
  ),
});
