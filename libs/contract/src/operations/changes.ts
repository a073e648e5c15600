import { taintEffects } from '@taintdeck/scheduling';
import { z } from 'zod';
import { reason, subject, taint } from '../kubernetes-shapes';
import { operation } from '../operation';
import { clusterFilter, instant, named, pageFields, pageParams, type Shape } from '../shape';
import { actorShape, tokenOwner } from './actor';
import { gapFields } from './gaps';

const landings = named(
  'Landings',
  z.object({
    taints: z.array(taint).describe('The NoSchedule and NoExecute taints that were lifted.'),
    until: z
      .string()
      .nullable()
      .describe(
        'The node is followed until then: for 24 hours, or until the taints are back or the node has gone. ' +
          'Null if it was not followed.',
      ),
    unknown: reason.nullable().describe('Why more may have landed than is listed.'),
    count: z.int().describe('The workloads that landed, in the namespaces that you may see.'),
    workloads: z
      .array(
        named(
          'LandedWorkload',
          z.object({
            subject,
            pod: z.string().describe('Its first pod on the node.'),
            at: z.string().describe('When that pod was bound.'),
            taints: z.array(taint).describe('The lifted taints that had kept it off.'),
          }),
        ),
      )
      .describe('Those workloads, earliest first. A list of changes gives the first ten of each.'),
  }),
  'The workloads that were bound to a node after a change lifted a taint that they do not tolerate.',
);

export const change = named(
  'Change',
  z.object({
    id: z.string(),
    at: z.string().describe('When it was seen.'),
    earliestAt: z.string().nullable().describe('Set when it happened at some time between this and `at`.'),
    cluster: z.string(),
    sample: z.boolean().describe('It is part of the made-up week of the sample fleet, and never happened.'),
    sequence: z.number(),
    subject,
    pool: z.string().nullable(),
    type: z
      .string()
      .describe(
        '`taints`, `tolerations`, `cordon`, `labels`, `selectors`, `drain`, `node-added`, `node-removed`, `node-recreated`, ' +
          '`workload-added`, `workload-removed`, `baseline`, `gap` or `cluster-removed`.',
      ),
    before: z
      .unknown()
      .describe(
        'The whole list of taints or tolerations. For `cordon`, a boolean; for `labels`, the labels that workloads read; ' +
          'for `selectors`, an object with `nodeSelector` and `requiredAffinity`.',
      ),
    after: z.unknown(),
    actor: named(
      'Actor',
      z.object({
        type: z.string().describe('`user`, `token`, `system` or `external`.'),
        name: z.string().nullable().describe('Null for an outside change until an audit event names it.'),
        owner: tokenOwner,
      }),
      'For a change by a plan, whoever applied it.',
    ),
    author: actorShape.nullable().describe('Who wrote its plan.'),
    approvedBy: actorShape.nullable().describe('Who approved its plan, or broke glass.'),
    audit: named(
      'ChangeAudit',
      z.object({
        uncertain: z.boolean().describe('The named request may not be the one that made the change.'),
        otherUsers: z.array(z.string()).describe('Whose requests could have made it as well.'),
        impersonatedUser: z.string().nullable(),
        kubernetesUser: z
          .string()
          .nullable()
          .describe('The name that Kubernetes saw, where the actor is the person behind a shared role.'),
        role: z.string().nullable().describe('The IAM role that the actor had assumed.'),
        userAgent: z.string().nullable(),
      }),
      'What the audit event that names an outside actor says.',
    ).nullable(),
    fieldManager: z.string().nullable().describe('A hint at the tool that wrote it. Never a person.'),
    planId: z.string().nullable(),
    reason: z.string().nullable().describe('The reason given for its plan.'),
    approver: z
      .string()
      .nullable()
      .describe('The name of `approvedBy`, followed by ` (break glass)` if they did.'),
    unconfirmedPlanId: z
      .string()
      .nullable()
      .describe('A plan whose unanswered write may be this change, which nothing proves.'),
    cause: reason.nullable().describe('Why there is a gap.'),
    evictionsUnknown: z
      .boolean()
      .describe('It added a NoExecute taint while pods were not being watched, so it may have evicted more.'),
    evictedCount: z.int().describe('The pods that it evicted, in the namespaces that you may see.'),
    evicted: z
      .array(named('ChangeEviction', z.object({ namespace: z.string(), name: z.string(), at: z.string() })))
      .describe('Those pods. A list of changes gives the first ten of each.'),
    landings: landings.nullable(),
  }),
);
export type Change = Shape<typeof change>;
export type Landings = Shape<typeof landings>;

export const changeTypes = [
  'taints',
  'tolerations',
  'cordon',
  'labels',
  'selectors',
  'drain',
  'node-added',
  'node-removed',
  'node-recreated',
  'workload-added',
  'workload-removed',
  'baseline',
  'gap',
  'cluster-removed',
] as const;

export const changeSources = ['user', 'token', 'system', 'external'] as const;

const wildcards = '`*` stands for any text, as in a grant.';

export const changeFilter = z.object({
  ...clusterFilter,
  node: z.string().optional().describe(wildcards),
  pool: z.string().optional().describe(`The pool that the node was in at the time. ${wildcards}`),
  kind: z.string().optional().describe('Of the subject, such as `Deployment`.'),
  namespace: z.string().optional().describe(wildcards),
  name: z.string().optional().describe(`Of the subject. ${wildcards}`),
  key: z
    .string()
    .optional()
    .describe(`Of a taint, toleration, label or selector that was added, removed or altered. ${wildcards}`),
  effect: z.enum(taintEffects).optional(),
  actor: z
    .string()
    .optional()
    .describe(
      'A user or token, or the Kubernetes user of an audit event. A name that a user and a token both have means the user, unless `source` is `token`.',
    ),
  source: z.enum(changeSources).optional().describe('The type of actor.'),
  type: z.array(z.string()).max(20).optional(),
  excludeType: z
    .array(z.string())
    .max(20)
    .optional()
    .describe('Leaves these types out, such as `gap`, even with `withGaps`.'),
  planId: z.string().optional(),
  since: instant.optional(),
  until: instant.optional(),
  withGaps: z
    .boolean()
    .optional()
    .describe(
      'Adds the gaps in these clusters, whatever the other filters, and the changes that were seen ' +
        'after `until` but may have happened before it.',
    ),
});
export type ChangeFilter = Shape<typeof changeFilter>;

export const listChanges = operation({
  name: 'changes',
  method: 'GET',
  path: '/changes',
  summary: 'List changes, newest first',
  access: 'read',
  params: changeFilter.extend({
    fold: z
      .string()
      .optional()
      .describe('The `foldId` of a history entry: only its changes. Give the filters that gave the entry.'),
    ...pageParams,
  }),
  output: named('ChangePage', z.object({ ...pageFields(change), ...gapFields })),
});

export const exportChanges = operation({
  name: 'exportChanges',
  method: 'GET',
  path: '/changes/export',
  summary: 'Export changes as CSV or JSON Lines, newest first',
  access: 'audit',
  transfer: 'download',
  params: changeFilter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') }),
  output: z.string(),
});

export const getChange = operation({
  name: 'change',
  method: 'GET',
  path: '/changes/{id}',
  summary: 'Get one change, with every pod that it evicted and every workload that it let in',
  access: 'read',
  params: z.object({ id: z.string() }),
  output: change,
});

export const historyEntry = named(
  'HistoryEntry',
  z.object({
    change: change,
    fold: z
      .string()
      .nullable()
      .describe(
        '`plan`, `flapping`, `autoscaling`, or `sweep` for one outside edit of the taints or cordon of five nodes or more. Null for a single change.',
      ),
    foldId: z
      .string()
      .nullable()
      .describe(
        'For autoscaling and sweeps: give it to the list of changes as `fold`, to open this entry. That answers 409 `fold_changed` once the entry would hold other changes, as when an audit log names who made some.',
      ),
    autoscaling: named(
      'AutoscalingFold',
      z.object({
        joined: z.int(),
        left: z.int(),
      }),
      'The nodes that came and went in one UTC day, with their start-up and scale-down taints. ' +
        'It holds no change by a person and no eviction. What does not fit on a page is another entry on the next.',
    ).nullable(),
    maintenance: z.string().nullable().describe('`rolling` or `evacuation`, for a plan that empties nodes.'),
    underWay: z.boolean().describe('Its plan has not ended, so it can grow.'),
    changeCount: z.int(),
    subjectCount: z.int(),
    clusters: z.array(z.string()),
    pools: z.array(z.string()),
    keys: z.array(z.string()),
    firstAt: z.string(),
    evictedCount: z.int(),
    landedCount: z.int().describe('The workloads that landed on a node after it lifted a taint there.'),
  }),
  'One change or several. `change` is the newest of them.',
);
export type HistoryEntry = Shape<typeof historyEntry>;

export const listHistoryEntries = operation({
  name: 'historyEntries',
  method: 'GET',
  path: '/history/entries',
  summary:
    "List changes with each plan, each day's autoscaling, each outside edit of many nodes and each node's flapping system taints as one entry",
  access: 'read',
  params: changeFilter.extend(pageParams),
  output: named('HistoryEntryPage', z.object({ ...pageFields(historyEntry), ...gapFields })),
});

export const planTarget = named(
  'PlanTarget',
  z.object({
    cluster: z.string(),
    subject,
    pool: z.string().nullable(),
    changes: z.array(change).describe('Oldest first, each with every pod that it evicted.'),
  }),
  'A node or workload, with what one plan did to it.',
);
export type PlanTarget = Shape<typeof planTarget>;

export const getPlanHistory = operation({
  name: 'planHistory',
  method: 'GET',
  path: '/plans/{id}/history',
  summary: 'List the nodes and workloads that a plan changed, in the order in which it came to them',
  access: 'read',
  params: changeFilter.omit({ planId: true }).extend({ id: z.string(), ...pageParams }),
  output: named('PlanTargetPage', z.object(pageFields(planTarget))),
});
