import { z } from 'zod';
import { operation } from '../operation';
import { done, named, pageFields, pageParams, versionField, versionParam, type Shape } from '../shape';
import { clusterSelector } from './grants';
import { planReason } from './plan-input';
import { plan } from './plan-shapes';

const byId = z.object({ id: z.string() });
const limit = z.int().min(0).max(1_000_000);

const approvalRuleInput = named(
  'ApprovalRuleInput',
  z.strictObject({
    name: z.string().trim().min(1).max(200),
    clusters: z.array(z.string().min(1).max(253)).min(1).max(100).optional().describe('`*` is a wildcard.'),
    clusterSelector,
    effects: z
      .array(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']))
      .min(1)
      .optional()
      .describe('An evacuation counts as NoExecute, and a node selector as every effect.'),
    nodesOver: limit.optional().describe('It changes more nodes than this.'),
    evictionsOver: limit.optional().describe('It evicts more pods than this.'),
    pendingOver: limit.optional().describe('It leaves more pods Pending than this.'),
    outagesOver: limit.optional().describe('It takes more workloads down than this, even briefly.'),
  }),
  'A plan that meets every condition given needs a second person. Unknown impact is over every limit.',
);
export type ApprovalRuleInput = Shape<typeof approvalRuleInput>;

const approvalRule = named(
  'ApprovalRule',
  z.object({
    id: z.string(),
    name: z.string(),
    clusters: z.array(z.string()).nullable(),
    clusterSelector: z.string().nullable(),
    effects: z.array(z.string()).nullable(),
    nodesOver: z.int().nullable(),
    evictionsOver: z.int().nullable(),
    pendingOver: z.int().nullable(),
    outagesOver: z.int().nullable(),
    ...versionField,
  }),
);
export type ApprovalRule = Shape<typeof approvalRule>;

export const listApprovalRules = operation({
  name: 'approvalRules',
  method: 'GET',
  path: '/approval-rules',
  summary: 'List the rules for when a plan needs a second person',
  access: 'admin',
  params: z.object(pageParams),
  output: named('ApprovalRulePage', z.object(pageFields(approvalRule))),
});

export const createApprovalRule = operation({
  name: 'createApprovalRule',
  method: 'POST',
  path: '/approval-rules',
  summary: 'Add an approval rule',
  access: 'admin',
  status: 201,
  body: approvalRuleInput,
  output: approvalRule,
});

export const updateApprovalRule = operation({
  name: 'updateApprovalRule',
  method: 'PUT',
  path: '/approval-rules/{id}',
  summary: 'Replace an approval rule',
  access: 'admin',
  params: byId.extend(versionParam),
  body: approvalRuleInput,
  output: approvalRule,
});

export const deleteApprovalRule = operation({
  name: 'deleteApprovalRule',
  method: 'DELETE',
  path: '/approval-rules/{id}',
  summary: 'Delete an approval rule',
  access: 'admin',
  params: byId,
  output: done,
});

const seenVersion = z
  .string()
  .optional()
  .describe('The `updatedAt` of the plan as you read it. If it has changed since, the answer is 409');

const decisionInput = named(
  'DecisionInput',
  z.strictObject({ comment: planReason.optional(), updatedAt: seenVersion }),
);

export const approvePlan = operation({
  name: 'approvePlan',
  method: 'POST',
  path: '/plans/{id}/approve',
  summary: "Approve someone else's plan, for the impact that it shows. An editor then applies it",
  access: 'approve',
  params: byId,
  body: decisionInput,
  output: plan,
});

export const rejectPlan = operation({
  name: 'rejectPlan',
  method: 'POST',
  path: '/plans/{id}/reject',
  summary: 'Reject a plan that awaits approval, which cancels it',
  access: 'approve',
  params: byId,
  body: decisionInput,
  output: plan,
});

export const breakGlass = operation({
  name: 'breakGlass',
  method: 'POST',
  path: '/plans/{id}/break-glass',
  summary: 'Waive the approval of a plan in an emergency, also of your own. It can then be applied',
  access: 'admin',
  params: byId,
  body: named('BreakGlassInput', z.strictObject({ reason: planReason, updatedAt: seenVersion })),
  output: plan,
});
