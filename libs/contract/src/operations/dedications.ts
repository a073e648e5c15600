import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import { named, type Draft, type Shape } from '../shape';
import { editableKinds, planReason, strategy } from './plan-input';
import { plan, planWarning } from './plan-shapes';
import { poolRule, poolRuleInput } from './pool-rules';
import { consentInput } from './rolling';

const { name, clusters, clusterSelector, selector, carry, enforce, toleratedBy } = poolRuleInput.shape;

export const poolPlatforms = ['Karpenter', 'EKS', 'GKE', 'AKS'] as const;

const teamWorkload = named(
  'WorkloadInput',
  z.strictObject({
    kind: z.enum(editableKinds),
    namespace: name,
    name,
    pin: z
      .boolean()
      .optional()
      .describe('Whether this one gets the node selector. A DaemonSet does only if this is true.'),
  }),
);

export type TeamWorkload = Shape<typeof teamWorkload>;

const dedicationFields = {
  name: name.describe('Of the rule.'),
  clusters,
  clusterSelector,
  selector: selector.unwrap().describe('The pool, by the labels of its nodes. It may have none yet.'),
  taint: carry.unwrap(),
  workloads: z
    .array(teamWorkload)
    .max(1000)
    .default([])
    .describe(
      "Each is given the toleration and the node selector in every chosen cluster that has it. One that moves from another pool loses that pool's selector and tolerations.",
    ),
  pin: z
    .boolean()
    .optional()
    .describe('False gives only the toleration. True refuses a selector that no node selector can express.'),
  toleratedBy,
};

const notes = z
  .array(planWarning)
  .describe('What the dedication leaves undone, and what happens to pods while the pool has no node.');

export const dedicatePool = operation({
  name: 'dedicatePool',
  method: 'POST',
  path: '/dedications',
  summary:
    "Save a rule, and one plan that taints a pool and moves a team's workloads onto it. Applies nothing",
  access: 'edit',
  status: 201,
  body: named(
    'DedicationInput',
    z.strictObject({
      ...dedicationFields,
      reason: planReason,
      overwrite: z.boolean().default(false),
      strategy: strategy.default('auto'),
      evictIntruders: z
        .boolean()
        .default(false)
        .describe(
          'Moves the pods that do not tolerate the taint off the pool, within their disruption budgets. That includes the workloads of the team that `workloads` leaves out, and needs the right to NoExecute.',
        ),
      consent: consentInput.optional(),
      enforce,
    }),
  ),
  output: named(
    'Dedication',
    z.object({
      plan: plan.nullable().describe('Null when the pool has no node and no workload changes.'),
      rule: poolRule,
      pinning: z.string().describe('The lines of a pod spec that keep its pods on the pool.'),
      notes,
    }),
  ),
});

const fileToCommit = named(
  'FileToCommit',
  z.object({
    cluster: z.string(),
    path: z.string().describe('A relative path to save it under.'),
    purpose: z
      .string()
      .describe(
        "`pool`: the pool's label and taint. `patch`: a workload's selector and whole list of tolerations, made from the live object, for Kustomize or `kubectl patch`.",
      ),
    subject: subject.nullable(),
    platform: z.string().nullable(),
    language: z.string().describe('`yaml`, `hcl` or `shell`.'),
    text: z.string(),
    warnings: z
      .array(reason)
      .describe('Such as that it replaces nodes or evicts pods. Show them with the text.'),
  }),
);

export type FileToCommit = Shape<typeof fileToCommit>;

export const getDedicationFiles = operation({
  name: 'dedicationFiles',
  method: 'POST',
  path: '/dedication-files',
  summary:
    "A dedication as files to commit: the pool's definition, and a patch for each workload. Saves nothing",
  access: 'read',
  body: named(
    'DedicationFilesInput',
    z.strictObject({
      ...dedicationFields,
      platform: z
        .enum(poolPlatforms)
        .optional()
        .describe("For a pool with no node or definition. Without it, that of the cluster's others."),
    }),
  ),
  output: named('DedicationFiles', z.object({ files: z.array(fileToCommit), notes })),
});

export type DedicationFilesRequest = Draft<typeof getDedicationFiles.body>;
