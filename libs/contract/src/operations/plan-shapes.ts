import { z } from 'zod';
import { labels, reason, subject, toleration } from '../kubernetes-shapes';
import { named, type Shape } from '../shape';
import { actorShape } from './actor';
import { harmDifference, impact, impactSummary } from './impact';
import { omitted } from './long-lists';
import { consent, nodePhase, rehearsal, rolling, rollingRun, stepMaintenance } from './rolling';

const cluster = z.string();

const planStep = named(
  'PlanStep',
  z.object({
    cluster,
    subject,
    pool: z.string().nullable(),
    wave: z.int().describe('Counted from 0. In a rolling plan, its batch.'),
    phase: nodePhase,
    maintenance: stepMaintenance.nullable(),
    before: z
      .array(toleration)
      .describe('The whole list: the taints of a node, or the tolerations of a workload.'),
    after: z.array(toleration).describe('As planned, and once applied, as written.'),
    cordon: named('CordonChange', z.object({ before: z.boolean(), after: z.boolean() })).nullable(),
    nodeSelector: named('NodeSelectorChange', z.object({ before: labels, after: labels })).nullable(),
    keepTolerating: z.boolean().describe('Its evacuation leaves the pods that tolerate the added taints.'),
    status: z.string().describe('`pending`, `applied`, `unchanged`, `conflict`, `failed` or `skipped`.'),
    fenced: z.boolean().describe('It carries the NoSchedule fence, and not yet the final taint.'),
    reason: reason.nullable().describe('Why it is a conflict, failed or was skipped.'),
    undone: reason.nullable().describe('Set when something outside Taintdeck undid it soon after.'),
    finishedAt: z.string().nullable(),
  }),
);
export type PlanStep = Shape<typeof planStep>;

export const planWarning = named(
  'PlanWarning',
  z.object({
    severity: z.string().describe('`error`, `warning` or `info`.'),
    cluster,
    subject: subject.nullable().describe('The first of the targets that it concerns.'),
    count: z.int().describe('How many targets it concerns.'),
    taint: z.string().nullable(),
    reason,
  }),
);
export type PlanWarning = Shape<typeof planWarning>;

const planSnippet = named(
  'PlanSnippet',
  z.object({
    cluster,
    purpose: z
      .string()
      .describe(
        '`pool`: the durable change, for a lasting edit of a whole pool. `patch`: the tolerations and the node selector, for Git.',
      ),
    title: z.string().describe('The pool, or the workload.'),
    subject: subject.nullable(),
    platform: z.string().nullable(),
    language: z.string().describe('`shell` or `yaml`.'),
    text: z.string(),
    evictions: z.int().nullable().describe("How many pods a pool's change would evict, where that is known."),
    note: reason.nullable().describe('What it does to the pool. Show it with the text.'),
  }),
);
export type PlanSnippet = Shape<typeof planSnippet>;

const previewFields = {
  strategy: z.string().describe('`direct`, `drain` or `evacuate`: what was asked for, or what `auto` chose.'),
  maxEvictions: z
    .int()
    .nullable()
    .describe(
      'The most pods that it may evict. Null: no more than `impact.counts.evictions`. A scheduled or rolling plan that names none gets a proposal.',
    ),
  rehearsal: rehearsal.nullable(),
  impact,
  steps: z.array(planStep),
  warnings: z.array(planWarning).describe('Worst first.'),
  blockers: z.array(planWarning).describe('While there is one, it cannot be applied.'),
  snippets: z.array(planSnippet),
  omitted,
  waveCount: z.int(),
  approvalReasons: z.array(reason).describe('Why it needs a second person. Empty when it does not.'),
};

export const planPreview = named('PlanPreview', z.object(previewFields));
export type PlanPreview = Shape<typeof planPreview>;

export const planStatuses = [
  'planned',
  'awaiting_approval',
  'scheduled',
  'applying',
  'paused',
  'applied',
  'partly_applied',
  'failed',
  'stale',
  'cancelled',
] as const;

export const planStates = [
  ...planStatuses,
  'blocked',
  'expired',
  'start_passed',
  'reverted',
  'partly_reverted',
] as const;

const state = z
  .string()
  .describe(
    'What is true of it now, as the screens show it. That is its `status`, unless it has been `reverted` or `partly_reverted`, or it waits and cannot be applied: `expired`, `start_passed` or `blocked`.',
  );

export const planApproval = named(
  'PlanApproval',
  z.object({
    decision: z.string().describe('`approved`, `rejected` or `break-glass`.'),
    by: actorShape,
    at: z.string(),
    comment: z.string().nullable(),
  }),
);

export const planSummary = named(
  'PlanSummary',
  z.object({
    id: z.string(),
    status: z.string().describe(`One of ${planStatuses.map((name) => `\`${name}\``).join(', ')}.`),
    state,
    revertedBy: named(
      'PlanReversal',
      z.object({ planId: z.string(), origin: z.string().describe('`revert` or `expiry`.'), at: z.string() }),
    )
      .nullable()
      .describe('The revert or expiry that was applied. Its `warnings` name what it had to leave.'),
    reason: z.string(),
    origin: z.string().describe('`edit`, `revert`, `expiry`, `undo` or `rule`.'),
    sample: z.boolean().describe('It is part of the made-up week of the sample fleet, and takes no action.'),
    poolRule: z
      .string()
      .nullable()
      .describe('The enforced rule that made it. Its `author` switched that rule on.'),
    sourcePlanId: z.string().nullable().describe('The plan that it reverses, or is a fresh preview of.'),
    sourceChangeId: z.string().nullable().describe('The change record that it undoes.'),
    strategy: previewFields.strategy,
    maxEvictions: previewFields.maxEvictions,
    rolling: rolling.nullable(),
    startAt: z
      .string()
      .nullable()
      .describe('As it was asked for. `nextWaveAt` also takes the window into account.'),
    clusters: z.array(z.string()),
    changes: z
      .array(z.string())
      .describe('What it does, in brief: `k=v:NoSchedule`, `k:NoExecute-`, `cordon`.'),
    author: actorShape,
    appliedBy: actorShape.nullable(),
    createdAt: z.string(),
    updatedAt: z.string(),
    appliedAt: z.string().nullable(),
    finishedAt: z.string().nullable(),
    outcome: reason.nullable().describe('Why it stopped, is stopping or is paused.'),
    impact: impactSummary,
    progress: named(
      'PlanProgress',
      z.object({
        total: z.int(),
        pending: z.int(),
        applied: z.int(),
        unchanged: z.int(),
        conflict: z.int(),
        failed: z.int(),
        skipped: z.int(),
      }),
    ),
    wave: z.int().describe('The wave that is running, or ran last.'),
    waveCount: z.int(),
    nextWaveAt: z
      .string()
      .nullable()
      .describe('When it goes on: set while it is scheduled, between waves, and until its window opens.'),
    approvalReasons: previewFields.approvalReasons,
    approval: planApproval.nullable(),
    expiresAt: z.string().nullable(),
    expiry: named(
      'PlanExpiry',
      z.object({
        status: z.string().describe('`unarmed` until applied; then `scheduled`, `started` or `cancelled`.'),
        planId: z.string().nullable().describe('The linked plan that undoes it, once started.'),
      }),
    ).nullable(),
  }),
);
export type PlanSummary = Shape<typeof planSummary>;

const planAction = named(
  'PlanAction',
  z.object({
    name: z
      .string()
      .describe(
        '`apply`, `approve`, `reject`, `break-glass`, `cancel`, `retry`, `revert`, `refresh`, `extend`, `pause`, `resume`, `release` or `skip`.',
      ),
    refusal: reason.nullable().describe('Why you may not. Null when you may.'),
  }),
);
export type PlanAction = Shape<typeof planAction>;

const drainWait = named(
  'DrainWait',
  z.object({
    cluster,
    deadline: z.string(),
    remaining: z.int().describe('Pods still to move, also those that you may not see.'),
    waitingOn: z.array(
      named('WaitingPod', z.object({ namespace: z.string(), pod: z.string(), node: z.string(), reason })),
    ),
  }),
);

const actualEvictions = named(
  'ActualEvictions',
  z.object({
    count: z.int().describe('Includes those that you may not see.'),
    unpredicted: z.int(),
    pods: z.array(
      named(
        'EvictedPod',
        z.object({ cluster, namespace: z.string(), pod: z.string(), at: z.string(), predicted: z.boolean() }),
      ),
    ),
  }),
);

const workloadAftermath = named(
  'WorkloadAftermath',
  z.object({
    kind: z.string(),
    namespace: z.string(),
    name: z.string(),
    status: z
      .string()
      .describe(
        '`pending`, `terminating`, `missing` (no replacement exists), `starting`, `not-evicted` (a pod that was to go is still there), `idle` (it wants no pods any more) or `ready`.',
      ),
    ready: z.int(),
    pending: z.int().describe('Its replacements that have no node.'),
    why: reason.nullable().describe('Why the newest of them is Pending.'),
  }),
);

const aftermath = named(
  'Aftermath',
  z.object({
    cluster,
    asOf: z.string().nullable().describe('When this was seen. It says nothing of any later time.'),
    settled: z.boolean().describe('The workloads are no longer watched, so this stays as it is.'),
    unknown: reason.nullable().describe('Why nothing can be said.'),
    workloads: z.array(workloadAftermath),
    hidden: z.int().describe('How many more are in namespaces that you may not see.'),
  }),
  'What became of the workloads that a plan was to take pods from, in one cluster.',
);

export const plan = named(
  'Plan',
  planSummary.extend({
    ...previewFields,
    fenceFirst: z.boolean(),
    consent,
    run: rollingRun.nullable().describe('Of a rolling plan that is scheduled, applying or paused.'),
    actions: z.array(planAction).describe('What can be done with it in its present status.'),
    expiryProblem: reason
      .nullable()
      .describe(
        'Set on a plan whose time is up and that has not been undone, and on its expiry: `expiry_overdue`, `expiry_waiting` or `expiry_stopped`.',
      ),
    difference: z.array(harmDifference).describe('What made it stale.'),
    draining: z.array(drainWait).describe('What a drain waits on, or was waiting on when it stopped.'),
    evicted: actualEvictions,
    aftermath: z.array(aftermath).describe('Empty until it is applied.'),
    lateMatches: z
      .array(named('LateMatch', z.object({ cluster, name: z.string() })))
      .describe('Nodes that match its selector now, and did not when it was made. They are never added.'),
    linkedPlans: z
      .array(named('LinkedPlan', z.object({ id: z.string(), origin: z.string(), status: z.string(), state })))
      .describe('Its reverts, its expiry and its fresh previews.'),
  }),
);
export type Plan = Shape<typeof plan>;
