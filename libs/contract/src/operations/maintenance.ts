import { z } from 'zod';
import { operation } from '../operation';
import { clusterFilter, named, type Shape } from '../shape';
import { plan } from './plan-shapes';
import { nodePhase } from './rolling';

const onPlan = {
  method: 'POST',
  access: 'edit',
  params: z.object({ id: z.string() }),
  output: plan,
} as const;
const name = z.string().min(1).max(253);
const planNode = named('PlanNodeInput', z.strictObject({ cluster: name, node: name }));

export const pausePlan = operation({
  name: 'pausePlan',
  path: '/plans/{id}/pause',
  summary: 'Pause a rolling plan. It takes no node, evicts no pod and gives back only what you release',
  ...onPlan,
});

export const resumePlan = operation({
  name: 'resumePlan',
  path: '/plans/{id}/resume',
  summary: 'Resume a rolling plan. It checks everything again, and its time limits start afresh',
  body: named(
    'ResumeInput',
    z.strictObject({
      allowNodesDown: z.boolean().optional().describe('Go on although some node is not Ready.'),
    }),
  ),
  ...onPlan,
});

export const releaseNode = operation({
  name: 'releaseNode',
  path: '/plans/{id}/release',
  summary: 'Say that the work on a node is done, so that a rolling plan gives it back',
  body: planNode,
  ...onPlan,
});

export const skipNode = operation({
  name: 'skipNode',
  path: '/plans/{id}/skip',
  summary: 'Leave a node out of a rolling plan. One that it has taken is given back',
  body: planNode,
  ...onPlan,
});

const work = named(
  'Maintenance',
  z.object({
    planId: z.string(),
    reason: z.string(),
    status: z.string().describe('`scheduled`, `applying` or `paused`.'),
    cluster: z.string(),
    nextWaveAt: z.string().nullable().describe('When it starts or goes on, if it waits for a time.'),
    nodes: z.array(named('MaintainedNode', z.object({ name: z.string(), phase: nodePhase }))),
  }),
  'What one plan has yet to finish in one cluster.',
);
export type Maintenance = Shape<typeof work>;

export const listMaintenance = operation({
  name: 'maintenance',
  method: 'GET',
  path: '/maintenance',
  summary: 'List the plans that are scheduled or under way, with their nodes',
  access: 'read',
  params: z.object(clusterFilter),
  output: named('MaintenanceList', z.object({ items: z.array(work) })),
});
