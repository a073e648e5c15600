import { z } from 'zod';
import { labels, reason, subject, taint, toleration, tolerationInput } from '../kubernetes-shapes';
import { operation } from '../operation';
import { atParam, clusterFilter, named, pageFields, pageParams, type Shape } from '../shape';
import { change } from './changes';
import { gapFields } from './gaps';
import { workloadProblems } from './placement';
import {
  blocker,
  evictedAfterSeconds,
  fitNowFields,
  groupPlacement,
  inCluster,
  matrixCell,
  nodeGroup,
  notJudged,
  otherScheduler,
  runningPods,
  sourcedToleration,
  unknownParts,
  workloadName,
} from './verdict';

const oneWorkload = { ...inCluster, ...workloadName };
const podSample = { podCount: z.int(), pods: z.array(z.string()).describe('The first ten.') };

export const pendingPods = named(
  'PendingPods',
  z.object({
    ...podSample,
    since: z.string().nullable().describe('When the oldest was created.'),
    why: reason,
    obstacles: z
      .array(
        named(
          'PendingObstacle',
          z.object({ group: nodeGroup, nodeCount: z.int(), blockers: z.array(blocker) }),
        ),
      )
      .describe(
        'The taints, cordons and selectors that stop them, nearest miss first. Groups that they do not ' +
          'select count only if all are such. `groups` has every filter.',
      ),
    fix: z.array(toleration).describe('The tolerations of the first of `fixes`, where it is a toleration.'),
    fixYaml: z.string().nullable(),
    groups: z
      .array(named('PendingGroup', z.object({ group: nodeGroup, ...fitNowFields })))
      .describe('The filters that close each node group, nearest miss first.'),
    schedulerMessage: z.string().nullable().describe("From the first pod's PodScheduled condition."),
    closedBy: z
      .array(
        named(
          'ClosingChange',
          z.object({
            change,
            taint: taint.nullable().describe('Null for a cordon.'),
            nodeCount: z.int().describe('The nodes that were closed so. `change` is the newest of them.'),
          }),
        ),
      )
      .describe('The recorded changes that closed nodes which would otherwise take them, newest first.'),
    fixes: z
      .array(
        named(
          'ProvenFix',
          z.object({
            reason,
            nodeCount: z.int().describe('How many nodes would take a pod then.'),
            tolerations: z.array(toleration).describe('To add. Empty for a fix of another kind.'),
            yaml: z.string().nullable(),
          }),
        ),
      )
      .describe('Changes that gave the pod a node in a simulation, the best first.'),
    prospects: z.array(reason).describe('What may happen by itself, such as a new node or preemption.'),
    notJudged,
  }),
  'Pods that wait for a node for the same reason, judged by their stored tolerations.',
);
export type PendingPods = Shape<typeof pendingPods>;

export const workloadView = named(
  'WorkloadView',
  z.object({
    cluster: z.string(),
    workload: subject,
    idle: z.boolean(),
    replicas: z.int().nullable(),
    specSource: z.string().describe('`template`, or `pod` when only its pods tell what it asks for.'),
    manager: named(
      'WorkloadManager',
      z.object({ type: z.string(), name: z.string(), directEdit: reason }),
    ).nullable(),
    nodeSelector: labels,
    requiredAffinity: z.unknown().describe('The terms, as in a pod spec, or null.'),
    nodeName: z.string().nullable(),
    runtimeClassName: z.string().nullable(),
    unmodelled: z.array(z.string()).describe('What `schedulable` leaves out. A verdict takes it in `now`.'),
    scheduler: otherScheduler,
    notJudged,
    injected: named(
      'Injected',
      z.object({
        tolerations: z.array(toleration),
        nodeSelector: labels,
        requiredAffinity: z.unknown().describe("The terms where they differ from the template's, or null."),
        schedulerName: z.string().nullable(),
      }),
    )
      .nullable()
      .describe('What its newest pod carries beyond the template. Its next pod is taken to get the same.'),
    admission: z.array(reason).describe('Each admission plugin that is taken to be on, and why.'),
    declared: z.array(toleration).describe('The list that an edit would change.'),
    uneditable: reason.nullable().describe('Why no plan can edit it, as with a Job that has started.'),
    tolerations: z.array(sourcedToleration).describe('What its next pod will be stored with.'),
    liveTolerations: z
      .array(
        named(
          'LiveTolerations',
          z.object({ ...podSample, tolerations: z.array(sourcedToleration), asTemplate: z.boolean() }),
        ),
      )
      .nullable()
      .describe('The distinct lists that its pods have. Null when pods are unknown.'),
    nodeCount: z.int(),
    eligibleNodeCount: z.int(),
    running: runningPods,
    pendingCount: z.int().nullable(),
    problems: workloadProblems,
    groups: z.array(groupPlacement),
    pending: z.array(pendingPods).nullable().describe('At most twenty entries.'),
    unknown: unknownParts,
    ...gapFields,
  }),
);
export type WorkloadView = Shape<typeof workloadView>;

export const getWorkload = operation({
  name: 'workload',
  method: 'GET',
  path: '/clusters/{cluster}/workload',
  summary: 'Where a workload runs and may run, and what blocks it elsewhere. A pod stands for its owner',
  access: 'read',
  params: z.object(oneWorkload),
  output: workloadView,
});

export const listWorkloadPods = operation({
  name: 'workloadPods',
  method: 'GET',
  path: '/clusters/{cluster}/workload/pods',
  summary: 'The present pods of a workload, and their nodes',
  access: 'read',
  params: z.object({ cluster: z.string(), ...workloadName, ...pageParams }),
  output: named(
    'WorkloadPodPage',
    z.object({
      ...pageFields(
        named(
          'WorkloadPod',
          z.object({
            name: z.string(),
            node: z.string().nullable(),
            phase: z.string(),
            terminating: z.boolean(),
            evictedAfterSeconds,
          }),
        ),
      ),
      total: z.int(),
    }),
  ),
});

export const getWorkloadRoom = operation({
  name: 'workloadRoom',
  method: 'GET',
  path: '/clusters/{cluster}/workload/room',
  summary: 'Which of the nodes that a workload may use have room for one more pod now',
  access: 'read',
  params: z.object({ cluster: z.string(), ...workloadName }),
  output: named(
    'WorkloadRoom',
    z.object({
      requests: z.record(z.string(), z.number()).describe('Millicores for `cpu`, whole units for the rest.'),
      groups: z.array(
        named(
          'GroupRoom',
          z.object({
            id: z.string(),
            eligibleNodeCount: z.int().describe('Without nodes that state no capacity, as in a manifest.'),
            nodesWithRoom: z.int(),
            short: z.array(z.string()).describe('The resources that the other nodes lack.'),
            fittingNodeCount: z.int().describe('The nodes with room that pass every other filter too.'),
            obstacles: fitNowFields.obstacles,
          }),
        ),
      ),
      notJudged,
    }),
  ),
});

export const compareWorkload = operation({
  name: 'workloadComparison',
  method: 'GET',
  path: '/workload-comparison',
  summary: 'One workload across clusters, at most twenty to a page',
  access: 'read',
  params: z.object({ ...clusterFilter, ...atParam, ...workloadName, ...pageParams }),
  output: named(
    'WorkloadComparison',
    z.object({
      ...pageFields(
        named(
          'WorkloadInCluster',
          z.object({
            cluster: z.string(),
            found: z.boolean().nullable().describe('Null when the cluster cannot tell; `error` says why.'),
            error: reason.nullable(),
            declared: z.array(toleration),
            scheduler: otherScheduler,
            problems: workloadProblems,
            groups: z.array(nodeGroup),
            cells: z.array(matrixCell),
          }),
        ),
      ),
      ...gapFields,
    }),
  ),
});

export const previewTolerations = operation({
  name: 'previewTolerations',
  method: 'POST',
  path: '/clusters/{cluster}/toleration-preview',
  summary: 'Where a workload could run with other tolerations. Changes and stores nothing',
  access: 'read',
  params: z.object(inCluster),
  body: named(
    'TolerationPreviewInput',
    z.strictObject({
      ...workloadName,
      tolerations: z.array(tolerationInput).max(200).describe('The whole list, in order.'),
    }),
  ),
  output: named(
    'TolerationPreview',
    z.object({
      problems: z
        .array(named('TolerationProblem', z.object({ index: z.int(), field: z.string(), reason })))
        .describe('What Kubernetes would refuse in the list.'),
      tolerations: z.array(sourcedToleration).describe('What a new pod would be stored with.'),
      eligibleBefore: z.int(),
      eligibleAfter: z.int(),
      groups: z
        .array(named('GroupPreview', z.object({ ...groupPlacement.shape, before: matrixCell })))
        .describe('`cell` and `parts` are for the proposed list.'),
      unknown: unknownParts,
      ...gapFields,
    }),
  ),
});
