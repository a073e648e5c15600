import { z } from 'zod';
import { labels, reason, subject, taint, toleration } from '../kubernetes-shapes';
import { operation } from '../operation';
import { named, pageFields, pageParams, type Shape } from '../shape';
import { gapFields } from './gaps';
import { datedTaint } from './taints';
import {
  evictedAfterSeconds,
  fitNowFields,
  groupPlacement,
  inCluster,
  matrixCell,
  nodeGroup,
  notJudged,
  otherScheduler,
  runningPods,
  taintMatch,
  tolerationOrigin,
  unknownParts,
  verdict,
  workloadName,
} from './verdict';

export const explainPlacement = operation({
  name: 'explain',
  method: 'GET',
  path: '/clusters/{cluster}/explain',
  summary: 'Explain how a workload, or one of its pods, ReplicaSets or Jobs, fares on a node',
  access: 'read',
  params: z.object({ ...inCluster, ...workloadName, node: z.string().min(1) }),
  output: verdict,
});

export const unfoldedNodeLimit = 50;

const matrixFilter = {
  ...inCluster,
  namespace: z.string().optional(),
  kind: z.string().optional(),
  search: z.string().optional().describe('Part of `namespace/name`.'),
  problems: z.boolean().default(false).describe('Only workloads that have a problem.'),
  pool: z.string().optional().describe('Only the node groups of this pool.'),
  taint: z.string().optional().describe('Only the node groups with this key, or this `key=value:Effect`.'),
};

export const workloadProblems = z
  .array(z.string())
  .describe(
    '`nowhere`: no node, and no pool that could grow, takes a new pod. `pending`: a pod waits for a node. ' +
      '`evicting`: a pod is due for eviction. `untolerated`: a pod runs under a lasting NoSchedule taint ' +
      'that it does not tolerate.',
  );

export const matrixRow = named(
  'MatrixRow',
  z.object({
    kind: z.string(),
    namespace: z.string(),
    name: z.string(),
    idle: z.boolean().describe('Finished, or scaled to zero.'),
    running: runningPods,
    pending: z.int().nullable(),
    scheduler: otherScheduler,
    problems: workloadProblems,
    cells: z.array(matrixCell).describe('In the order of `groups`.'),
  }),
);
export type MatrixRow = Shape<typeof matrixRow>;

const matrixPageParams = z.object({
  ...matrixFilter,
  unfold: z.string().optional().describe(`A group to follow with up to ${unfoldedNodeLimit} of its nodes.`),
  firstNode: z.int().min(0).default(0).describe('How many nodes of the unfolded group to skip.'),
  firstRow: z.int().min(0).default(0).describe('How many workloads to skip, to jump without a cursor.'),
  ...pageParams,
});

export const getMatrix = operation({
  name: 'matrix',
  method: 'GET',
  path: '/clusters/{cluster}/matrix',
  summary: 'Workloads by node groups, paged by workload',
  access: 'read',
  params: matrixPageParams,
  output: named(
    'Matrix',
    z.object({
      ...pageFields(matrixRow),
      total: z.int(),
      groups: z.array(nodeGroup),
      unknown: unknownParts,
      ...gapFields,
    }),
  ),
});

export const matrixRowNow = named(
  'MatrixRowNow',
  z.object({
    kind: z.string(),
    namespace: z.string(),
    name: z.string(),
    closed: z
      .array(
        named(
          'ClosedCell',
          z.object({
            id: z.string().describe("The group's, as is `node`."),
            node: z.string().nullable(),
            obstacles: fitNowFields.obstacles,
          }),
        ),
      )
      .describe('The groups that allow it, and where no node takes one more pod now.'),
    notJudged,
  }),
);
export type MatrixRowNow = Shape<typeof matrixRowNow>;

export const getMatrixNow = operation({
  name: 'matrixNow',
  method: 'GET',
  path: '/clusters/{cluster}/matrix/now',
  summary: 'Where the workloads of the matrix are allowed but cannot go now, at most 100 to a page',
  access: 'read',
  params: matrixPageParams.omit({ at: true }),
  output: named('MatrixNow', z.object(pageFields(matrixRowNow))),
});

export const exportMatrix = operation({
  name: 'exportMatrix',
  method: 'GET',
  path: '/clusters/{cluster}/matrix/export',
  summary: 'The matrix as CSV, with a line for each workload and node group',
  access: 'read',
  transfer: 'download',
  params: z.object(matrixFilter),
  output: z.string(),
});

export const getMatrixChoices = operation({
  name: 'matrixChoices',
  method: 'GET',
  path: '/clusters/{cluster}/matrix/choices',
  summary: 'The values that the filters of the matrix can take',
  access: 'read',
  params: z.object(inCluster),
  output: named(
    'MatrixChoices',
    z.object({
      namespaces: z.array(z.string()),
      kinds: z.array(z.string()),
      pools: z.array(z.string()),
      taintKeys: z.array(z.string()),
      ...gapFields,
    }),
  ),
});

export const explainCell = operation({
  name: 'matrixCell',
  method: 'GET',
  path: '/clusters/{cluster}/matrix/cell',
  summary: 'Explain one cell of the matrix',
  access: 'read',
  params: z.object({
    ...inCluster,
    ...workloadName,
    group: z.string().min(1),
    node: z.string().optional().describe('One node of the group.'),
  }),
  output: groupPlacement,
});

export const podOnNode = named(
  'PodOnNode',
  z.object({
    namespace: z.string(),
    name: z.string(),
    workload: subject,
    phase: z.string(),
    terminating: z.boolean(),
    cells: z
      .array(
        named(
          'PodTaintCell',
          z.object({
            taint,
            toleration: toleration.nullable().describe('The deciding one; null when none matches.'),
            origin: tolerationOrigin.nullable(),
            index: z.int().nullable(),
            nearMiss: reason.optional(),
          }),
        ),
      )
      .describe('In the order of `taints`.'),
    evictedAfterSeconds,
    estimatedEvictionAt: z.string().nullable().describe('An estimate: Kubernetes shows its timers nowhere.'),
    notes: z.array(reason),
  }),
);
export type PodOnNode = Shape<typeof podOnNode>;

const resources = z.record(z.string(), z.number());

export const nodeView = named(
  'NodeView',
  z.object({
    cluster: z.string(),
    name: z.string(),
    pool: z.string().nullable(),
    labels,
    unschedulable: z.boolean(),
    ready: z.boolean().nullable().describe('Null when unknown, as it is in the past.'),
    createdAt: z.string().nullable(),
    platform: named('NodePlatform', z.object({ name: z.string(), directEdit: reason })).nullable(),
    taints: z.array(datedTaint),
    pods: z.array(podOnNode).nullable().describe('Null when pods are unknown.'),
    allocatable: resources.nullable().describe('Millicores for `cpu`, whole units for the rest.'),
    free: resources.nullable().describe('Without `pods` for a caller who may not see every namespace.'),
    unknown: unknownParts,
    ...gapFields,
  }),
);
export type NodeView = Shape<typeof nodeView>;

export const getNode = operation({
  name: 'node',
  method: 'GET',
  path: '/clusters/{cluster}/nodes/{node}',
  summary: 'The pods of a node by its taints',
  access: 'read',
  params: z.object({ ...inCluster, node: z.string() }),
  output: nodeView,
});

export const listNodeCandidates = operation({
  name: 'nodeCandidates',
  method: 'GET',
  path: '/clusters/{cluster}/nodes/{node}/candidates',
  summary: 'The workloads that may come to a node and have no pod on it',
  access: 'read',
  params: z.object({ ...inCluster, node: z.string(), ...pageParams }),
  output: named(
    'NodeCandidatePage',
    z.object({
      ...pageFields(
        named(
          'NodeCandidate',
          z.object({ workload: subject, fit: z.string(), matches: z.array(taintMatch), evictedAfterSeconds }),
        ),
      ),
      total: z.int(),
      ...gapFields,
    }),
  ),
});
