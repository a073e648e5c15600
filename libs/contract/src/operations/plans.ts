import { z } from 'zod';
import { operation } from '../operation';
import { clusterFilter, instant, named, pageFields, pageParams } from '../shape';
import { listLimit } from './long-lists';
import { maxEvictions, planInput, planPreviewInput, planReason } from './plan-input';
import { plan, planPreview, planSummary } from './plan-shapes';
import { consentInput } from './rolling';

export * from './maintenance';
export * from './plan-input';
export * from './plan-shapes';
export * from './rolling';

const byId = z.object({ id: z.string() });
const reversalInput = named('ReversalInput', z.strictObject({ reason: planReason.optional() }));

export const createPlan = operation({
  name: 'createPlan',
  method: 'POST',
  path: '/plans',
  summary: 'Save a plan with its preview. Changes nothing in any cluster',
  access: 'edit',
  status: 201,
  body: planInput,
  output: plan,
});

export const previewPlan = operation({
  name: 'previewPlan',
  method: 'POST',
  path: '/plans/preview',
  summary: 'See what a plan would do, storing nothing. Works on snapshots too',
  access: 'edit',
  body: planPreviewInput,
  output: planPreview,
});

export const listPlans = operation({
  name: 'plans',
  method: 'GET',
  path: '/plans',
  summary: 'List plans, newest first',
  access: 'read',
  params: z.object({
    ...clusterFilter,
    status: z.array(z.string()).max(20).optional(),
    state: z.array(z.string()).max(20).optional(),
    awaitingMyApproval: z.boolean().optional().describe('Only those that you could approve now.'),
    ...pageParams,
  }),
  output: named('PlanPage', z.object(pageFields(planSummary))),
});

export const getPlan = operation({
  name: 'plan',
  method: 'GET',
  path: '/plans/{id}',
  summary: 'Get a plan, with its preview and progress',
  access: 'read',
  params: byId.extend({
    listLimit,
    listOffset: z.int().min(0).default(0).describe('Where each list that can be cut short starts.'),
  }),
  output: plan,
});

export const getPlanSummary = operation({
  name: 'planSummary',
  method: 'GET',
  path: '/plans/{id}/summary',
  summary: 'Get the status and counts of a plan, which is cheap enough to poll',
  access: 'read',
  params: byId,
  output: planSummary,
});

export const applyPlan = operation({
  name: 'applyPlan',
  method: 'POST',
  path: '/plans/{id}/apply',
  summary: 'Start or schedule a plan. Applying twice applies once; `plan_stale` carries `details.difference`',
  access: 'edit',
  status: 202,
  params: byId,
  output: plan,
});

export const cancelPlan = operation({
  name: 'cancelPlan',
  method: 'POST',
  path: '/plans/{id}/cancel',
  summary:
    'Cancel a plan, or stop one that is being applied. What was written stays, but a rolling plan gives its nodes back',
  access: 'edit',
  params: byId,
  output: plan,
});

export const retryPlan = operation({
  name: 'retryPlan',
  method: 'POST',
  path: '/plans/{id}/retry',
  summary: 'Run the failed and skipped steps again',
  access: 'edit',
  status: 202,
  params: byId,
  output: plan,
});

export const revertPlan = operation({
  name: 'revertPlan',
  method: 'POST',
  path: '/plans/{id}/revert',
  summary: 'Make a new plan, not yet applied, that undoes this one and keeps later edits',
  access: 'edit',
  status: 201,
  params: byId,
  body: reversalInput,
  output: plan,
});

export const refreshPlan = operation({
  name: 'refreshPlan',
  method: 'POST',
  path: '/plans/{id}/refresh',
  summary: 'Make a new plan from the same request, with a fresh preview. Cancels this one if it is waiting',
  access: 'edit',
  status: 201,
  params: byId,
  body: named(
    'RefreshInput',
    z.strictObject({
      fenceFirst: z.boolean().optional(),
      consent: consentInput.optional(),
      startAt: instant.optional(),
      expiresAt: instant.optional(),
      maxEvictions,
    }),
  ),
  output: plan,
});

export const extendPlan = operation({
  name: 'extendPlan',
  method: 'POST',
  path: '/plans/{id}/extend',
  summary: 'Move the expiry of a plan. `expiry_pending` offers this, with `params.planId`',
  access: 'edit',
  params: byId,
  body: named(
    'ExtendInput',
    z.strictObject({
      expiresAt: instant,
      updatedAt: instant
        .optional()
        .describe('As you read it. If the plan has changed since, the answer is 409.'),
    }),
  ),
  output: plan,
});

export const undoChange = operation({
  name: 'undoChange',
  method: 'POST',
  path: '/changes/{id}/undo',
  summary:
    'Make a plan that undoes one change of type taints, cordon, tolerations, selectors or node-recreated',
  access: 'edit',
  status: 201,
  params: byId,
  body: reversalInput,
  output: plan,
});
