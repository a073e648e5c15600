import { z } from 'zod';
import { reason, taint, toleration } from '../kubernetes-shapes';
import { atParam, named, type Shape } from '../shape';
import { gapFields } from './gaps';

export const inCluster = { cluster: z.string(), ...atParam };

export const workloadName = {
  kind: z.string().min(1).max(253).describe('As Kubernetes spells it, such as `Deployment` or `Pod`.'),
  namespace: z.string().min(1).max(253).default('default'),
  name: z.string().min(1).max(253),
};

export const unknownParts = z
  .array(reason)
  .describe('What could not be read or is not recorded. What depends on it is null or left out, never zero.');

export const tolerationOrigin = z
  .string()
  .describe('`declared`, `daemonset-controller`, `admission` or `runtime-class`.');

export const evictedAfterSeconds = z
  .number()
  .nullable()
  .describe('For a pod that is on the node: 0 is at once, null is never.');

export const runningPods = z.int().nullable().describe('Pods there now. Null when pods are unknown.');

const fit = z.string().describe('`fits`, `discouraged`, `evicted-later`, `blocked` or `not-selected`.');

const sourcedFields = {
  toleration,
  origin: tolerationOrigin,
  index: z.int().describe('Its place in the list of the pod, from 0.'),
};

export const sourcedToleration = named('SourcedToleration', z.object(sourcedFields));
export type SourcedToleration = Shape<typeof sourcedToleration>;

export const taintMatch = named(
  'TaintMatch',
  z.object({ taint, ...sourcedFields }),
  'A taint and the first toleration that matches it, which is the one that Kubernetes goes by.',
);
export type TaintMatch = Shape<typeof taintMatch>;

export const blocker = named(
  'Blocker',
  z.object({
    type: z
      .string()
      .describe(
        '`taint`, `cordon`, `node-name`, `node-selector`, `node-affinity`, `runtime-class` or `admission`.',
      ),
    taint: taint.optional(),
    reason,
    nearMiss: reason.optional().describe('Why the toleration with the same key does not match.'),
  }),
);
export type Blocker = Shape<typeof blocker>;

export const obstacle = named(
  'Obstacle',
  z.object({
    filter: z.string().describe('As the scheduler names its plugin, such as `NodeResourcesFit`.'),
    reason,
    nodeCount: z.int(),
  }),
  'One reason why some nodes do not take a pod.',
);

export const fitNowFields = {
  allowedNodeCount: z.int().describe('The nodes that taints, cordon and selectors allow.'),
  fittingNodeCount: z.int().describe('Those of them that pass every other filter of the scheduler now.'),
  obstacles: z.array(obstacle).describe('Every filter that fails on some node, the commonest first.'),
};

export const notJudged = z.array(reason).describe('What is not judged, and could rule out more nodes.');

export const otherScheduler = z
  .string()
  .nullable()
  .describe(
    'Its `schedulerName`, unless that is the default. Where such a scheduler puts pods is not judged.',
  );

export const fitNow = named(
  'FitNow',
  z.object({ ...fitNowFields, notJudged }),
  'Whether the default scheduler could bind the pod now, without preemption. For a pool with no node ' +
    'the counts are 0, and `obstacles` holds what would close its next node.',
);
export type FitNow = Shape<typeof fitNow>;

export const verdict = named(
  'Verdict',
  z.object({
    schedulable: z.boolean().describe('A new pod could be placed here. Free capacity plays no part.'),
    fit,
    blockers: z.array(blocker).describe('Every one, where the scheduler reports only the first.'),
    matches: z.array(taintMatch),
    evictedAfterSeconds,
    discouragedBy: z.array(taint),
    daemonSet: named(
      'DaemonSetDecision',
      z.object({ shouldRun: z.boolean(), shouldContinueRunning: z.boolean() }),
    ).nullable(),
    unmodelled: z.array(z.string()).describe('What `schedulable` leaves out. `now` takes it in.'),
    notes: z.array(reason),
    fix: z
      .array(toleration)
      .describe(
        'The narrowest tolerations that make it schedulable, where any can. None are proposed for a ' +
          'control plane, or for a node that lacks a device that the pod needs.',
      ),
    now: fitNow
      .nullable()
      .describe(
        'Null unless `schedulable`; also in the past, in a preview, for a pod that has its node and under another scheduler.',
      ),
    ...gapFields,
  }),
);
export type Verdict = Shape<typeof verdict>;

export const nodeGroup = named(
  'NodeGroup',
  z.object({
    id: z.string(),
    name: z.string(),
    pool: z.string().nullable(),
    taints: z.array(taint),
    unschedulable: z.boolean(),
    nodeCount: z.int(),
    node: z.string().nullable().describe('Set when this stands for one node of the unfolded group `id`.'),
    emptyPool: named(
      'EmptyPool',
      z.object({
        kind: z.string().describe('`NodePool`, `MachineDeployment` or `MachineSet`.'),
        canGrow: z.boolean().describe('An autoscaler would add a node to it.'),
      }),
    )
      .nullable()
      .describe('Set for a pool that has no node. It is judged as its next node would be.'),
  }),
  'The nodes of one pool that have the same taints and cordon.',
);
export type NodeGroup = Shape<typeof nodeGroup>;

export const matrixCell = named(
  'MatrixCell',
  z.object({ fit, eligibleNodeCount: z.int(), running: runningPods, evictedAfterSeconds }),
  'Where selectors split a group, `fit` is that of its best part.',
);
export type MatrixCell = Shape<typeof matrixCell>;

export const groupPlacement = named(
  'GroupPlacement',
  z.object({
    group: nodeGroup,
    cell: matrixCell,
    parts: z
      .array(
        named(
          'GroupPart',
          z.object({ nodeCount: z.int(), nodes: z.array(z.string()).describe('The first ten.'), verdict }),
        ),
      )
      .describe('One verdict, or several where selectors split the group. The best comes first.'),
    ...gapFields,
  }),
);
export type GroupPlacement = Shape<typeof groupPlacement>;
