import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { named, type Shape } from '../shape';

const cluster = z.string();
const workload = { cluster, kind: z.string(), namespace: z.string(), name: z.string() };
const podOnNode = { cluster, namespace: z.string(), pod: z.string(), node: z.string(), workload: subject };

const harmCounts = named(
  'HarmCounts',
  z.object({
    evictions: z.int(),
    stranded: z.int(),
    budgets: z.int(),
    neverReturn: z.int().describe('Of the evictions: bare pods, and pods of Jobs that run out of retries.'),
  }),
);
export type HarmCounts = Shape<typeof harmCounts>;

export const impactSummary = named(
  'ImpactSummary',
  z.object({
    complete: z.boolean().describe('Empty lists and zero counts mean "safe" only when this is true.'),
    unknown: z.array(named('UnknownImpact', z.object({ cluster, reason }))),
    observedAt: z.string().nullable().describe('The age of the oldest data that it rests on.'),
    counts: harmCounts,
    hidden: harmCounts,
  }),
  '`counts` includes harm in namespaces that you may not see; `hidden` is that part of it.',
);
export type ImpactSummary = Shape<typeof impactSummary>;

const budget = named(
  'BudgetImpact',
  z.object({
    cluster,
    namespace: z.string(),
    name: z.string(),
    healthy: z.int(),
    desiredHealthy: z.int(),
    allowed: z.int().describe('How many disruptions it allows now.'),
    evicted: z.int().describe('How many of its healthy pods go.'),
  }),
);

const eviction = named(
  'PodEviction',
  z.object({
    ...podOnNode,
    afterSeconds: z.number().describe('0 is at once.'),
    cause: z.string().describe('`taint`, `daemonset-controller` or `drain`.'),
    fate: z
      .string()
      .describe(
        '`lost`, `job-fails`, `no-node`, `not-replaced`, `up-to-owner`, `replaced`, `mirror` or `finished`.',
      ),
    taint: z.string(),
  }),
);

export const impact = named(
  'Impact',
  impactSummary.extend({
    evictions: z.array(eviction).describe('The present pods that this change gets deleted.'),
    stranded: z
      .array(named('StrandedWorkload', z.object({ ...workload, nodesBefore: z.int() })))
      .describe('Had a node, will have none.'),
    budgets: z.array(budget).describe('The disruption budgets that it breaks.'),
    waitsOn: z.array(budget).describe('The budgets that a drain will wait on, rather than break.'),
    capacity: z
      .array(
        named(
          'CapacityEstimate',
          z.object({ ...workload, replacements: z.int(), fitting: z.int(), short: z.array(z.string()) }),
        ),
      )
      .describe('An estimate, from requests alone, of how many replacements fit in the free capacity.'),
    loops: z
      .array(
        named(
          'EvictionLoop',
          z.object({ ...workload, taint: z.string(), afterSeconds: z.number(), nodes: z.int() }),
        ),
      )
      .describe('Replacements will be scheduled onto the targets and deleted again, endlessly.'),
    reEvicted: z
      .array(named('RepeatedEviction', z.object({ ...workload, pods: z.int(), nodes: z.int() })))
      .describe('Replacements could land on a later target. `fenceFirst` prevents that.'),
    daemonSets: z
      .array(
        named(
          'DaemonSetLoss',
          z.object({ ...workload, now: z.int(), atNextRollout: z.int(), nodesAfter: z.int() }),
        ),
      )
      .describe('DaemonSets that lose nodes.'),
    gains: z
      .array(named('AccessGain', z.object({ ...workload, nodes: z.int() })))
      .describe('Workloads that gain access to nodes.'),
    rescued: z
      .array(named('RescuedPod', z.object(podOnNode)))
      .describe('Pods whose running eviction timer it cancels.'),
  }),
  'What a change does. Every list is sorted worst first.',
);
export type Impact = Shape<typeof impact>;

export const harmDifference = named(
  'HarmDifference',
  z.object({
    cluster,
    evicted: z.array(subject).describe('Workloads that were not going to lose a pod.'),
    stranded: z.array(subject),
    budgets: z.array(subject),
    hidden: z.int().describe('How many more of those three are in namespaces that you may not see.'),
    evictions: named('EvictionGrowth', z.object({ shown: z.int(), now: z.int() }))
      .nullable()
      .describe('Set when there are a fifth more.'),
    turnedUnknown: z.boolean(),
  }),
  'How the harm in one cluster has grown since the preview.',
);
export type HarmDifference = Shape<typeof harmDifference>;
