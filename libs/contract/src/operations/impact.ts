import { flowOutcomes, podFates } from '@taintdeck/scheduling';
import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { named, type Shape } from '../shape';

const cluster = z.string();
const workload = { cluster, kind: z.string(), namespace: z.string(), name: z.string() };
const podOnNode = { cluster, namespace: z.string(), pod: z.string(), node: z.string(), workload: subject };
const notSimulated = 'Null, for not known, in a plan that an earlier release previewed.';

const harmCounts = named(
  'HarmCounts',
  z.object({
    evictions: z.int(),
    stranded: z.int(),
    budgets: z.int(),
    neverReturn: z.int().describe('Of the evictions: bare pods, and pods of Jobs that run out of retries.'),
    pending: z.int().nullable().describe(`Replacements that will find no node. ${notSimulated}`),
    outages: z.int().nullable().describe(`Workloads that will have no ready pod. ${notSimulated}`),
  }),
);
export type HarmCounts = Shape<typeof harmCounts>;

const outcomeCounts = named(
  'OutcomeCounts',
  z.object({
    brief: z.int().describe('Of the outages: those that end once a replacement is ready.'),
    degraded: z.int().describe('Workloads with that `harm`.'),
    unsure: z.int().describe('Workloads with that `harm`.'),
    uncertain: z.int().describe('Of the Pending pods: those that may find a node after all.'),
    moves: z.int().describe('The pods of the workloads with that `harm`, DaemonSets aside.'),
    risks: z.int().describe('The entries of `loops` and `displaced`.'),
  }),
);
export type OutcomeCounts = Shape<typeof outcomeCounts>;

export const impactSummary = named(
  'ImpactSummary',
  z.object({
    complete: z.boolean().describe('Empty lists and zero counts mean "safe" only when this is true.'),
    unknown: z.array(named('UnknownImpact', z.object({ cluster, reason }))),
    observedAt: z.string().nullable().describe('The age of the oldest data that it rests on.'),
    drainStuck: z
      .boolean()
      .describe('Disruption budgets keep the drain from ever finishing. `waitsOn` or a warning says why.'),
    counts: harmCounts,
    hidden: harmCounts,
    outcomes: named('Outcomes', z.object({ counts: outcomeCounts, hidden: outcomeCounts }))
      .nullable()
      .describe(
        'More counts, by what becomes of the workloads. Null in a list, for a plan of an earlier release.',
      ),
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
    stuck: reason.nullable().describe('In `waitsOn`: why the drain can never finish as things are.'),
  }),
);

const fate = z.string().describe(`One of ${podFates.map((name) => `\`${name}\``).join(', ')}.`);

const eviction = named(
  'PodEviction',
  z.object({
    ...podOnNode,
    afterSeconds: z.number().describe('0 is at once.'),
    cause: z.string().describe('`taint`, `daemonset-controller`, `drain`, `node-lost` or `running-timer`.'),
    fate,
    taint: z.string().describe('Empty when its node is lost or evacuated.'),
  }),
);

/** Worst first. */
export const workloadHarms = [
  'down',
  'briefly-down',
  'degraded',
  'unsure',
  'over-budget',
  'moves',
  'leaves',
] as const;
export type WorkloadHarm = (typeof workloadHarms)[number];

const destinations = z
  .array(named('Destination', z.object({ pool: z.string().nullable(), pods: z.int() })))
  .describe('Where the simulation put the replacements. The scheduler may choose other nodes.');

const workloadOutcome = named(
  'WorkloadOutcome',
  z.object({
    ...workload,
    harm: z
      .string()
      .describe(
        '`down`: no ready pod, and no replacement is sure to find a node. `briefly-down`: none until a replacement is ready. `degraded`: some pods do not come back. `unsure`: they may not, or that was not judged. `over-budget`: it loses more pods at once than its disruption budget allows. `moves`: all are replaced. `leaves`: its pods need no replacement.',
      ),
    evicted: z
      .int()
      .describe('With the pods that a new node selector sends elsewhere, which are no evictions.'),
    fate: fate.describe('The worst among its pods.'),
    breaks: z.array(z.string()).describe('The disruption budgets in its namespace that it breaks.'),
    readyBefore: z.int(),
    readyDuring: z.int().describe('The fewest that are ready at one time.'),
    readyAfter: z.int().describe('With the replacements that are sure to find a node.'),
    pendingAtLeast: z.int().describe('The fewest that any order of scheduling leaves Pending.'),
    pendingAtMost: z.int(),
    destinations,
  }),
);

const pendingWorkload = named(
  'PendingWorkload',
  z.object({
    ...workload,
    pods: z.int(),
    certain: z.boolean().describe("False where the scheduler's choices, preemption or an autoscaler decide."),
    reasons: z.array(reason),
  }),
);

const unharmed = named('UnharmedWorkloads', z.object({ workloads: z.int(), pods: z.int(), destinations }));

const pool = z.string().nullable().describe('Null stands for the nodes of no pool.');
const notDrawn = 'Null in a plan that an earlier release previewed.';

const podFlow = named(
  'PodFlow',
  z.object({
    cluster,
    from: pool,
    outcome: z.string().describe(`One of ${flowOutcomes.map((name) => `\`${name}\``).join(', ')}.`),
    to: z.string().nullable().describe('The pool of those that `moved`, if their nodes have one.'),
    pods: z.int(),
  }),
);

const resourceRoom = named(
  'ResourceRoom',
  z.object({
    allocatable: z.number(),
    requested: z.number(),
    free: z.number().describe('On the open nodes only. Rely on it only when the impact is `complete`.'),
  }),
  'In millicores, bytes or pods. Null where pods cannot be read, or a node does not say how much it has.',
).nullable();

const room = named(
  'Room',
  z.object({
    nodes: z.int(),
    openNodes: z
      .int()
      .describe("Up, not cordoned, and with no NoSchedule or NoExecute taint but the pool's own."),
    cpu: resourceRoom,
    memory: resourceRoom,
    pods: resourceRoom.describe('Also null for a reader who may not see every namespace.'),
  }),
);

const poolRoom = named(
  'PoolRoom',
  z.object({
    cluster,
    pool,
    taints: z
      .array(z.string())
      .describe(
        'Those that most of its nodes have, before and after. Its room is for pods that tolerate them.',
      ),
    changes: z.boolean(),
    before: room,
    after: room,
  }),
);

export const impact = named(
  'Impact',
  impactSummary.extend({
    workloads: z.array(workloadOutcome).describe('What becomes of each workload that loses pods.'),
    unharmed: named(
      'Unharmed',
      z.object({ moves: unharmed, daemonSets: unharmed, leaves: unharmed }),
      'Totals, never cut short, of the `workloads` whose `harm` is `moves` or `leaves`. DaemonSets count apart, with those of `daemonSets`.',
    ),
    flows: z
      .array(podFlow)
      .nullable()
      .describe(`Where the pods that you may see go, from pool to pool, in the simulation. ${notDrawn}`),
    room: z
      .array(poolRoom)
      .nullable()
      .describe(
        `Each pool's room before and after, in the clusters where any changes. After a rolling plan, its nodes are back. ${notDrawn}`,
      ),
    pending: z.array(pendingWorkload).describe('Workloads whose replacements will find no node that exists.'),
    outages: z
      .array(named('Outage', z.object(workload)))
      .describe('Workloads, DaemonSets aside, that will have no ready pod, even briefly.'),
    notJudged: z
      .array(named('UnjudgedWorkload', z.object({ ...workload, pods: z.int(), reasons: z.array(reason) })))
      .describe('Workloads of which it is not known whether their replacements find a node.'),
    displaced: z
      .array(named('Displacement', z.object({ ...workload, pods: z.int(), nodes: z.array(z.string()) })))
      .describe('Pods on other nodes that may be preempted for a replacement of higher priority.'),
    mayBeDescheduled: z
      .array(named('DeschedulablePod', z.object(podOnNode)))
      .describe('Pods under a new NoSchedule taint, which the descheduler may evict.'),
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
      .describe('How many replacements the simulation placed, and the resources that ran out.'),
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
    evicted: z
      .array(subject)
      .describe('Workloads that were not going to lose a pod, or to be evicted in a loop.'),
    neverReturn: z.array(subject).describe('Workloads that would lose more pods for good.'),
    stranded: z.array(subject),
    budgets: z.array(subject).describe('Those that were not going to break, or would lose more pods.'),
    pending: z.array(subject).describe('Workloads with more Pending pods than were shown.'),
    outages: z.array(subject).describe('Outages that were not shown, or were shown as brief and now last.'),
    hidden: z.int().describe('How many more of those are in namespaces that you may not see.'),
    evictions: named('EvictionGrowth', z.object({ shown: z.int(), now: z.int() }))
      .nullable()
      .describe('Set when the plan would evict more in all than was confirmed, which is `shown`.'),
    turnedUnknown: z.boolean(),
  }),
  'How the harm in one cluster has grown since the preview.',
);
export type HarmDifference = Shape<typeof harmDifference>;
