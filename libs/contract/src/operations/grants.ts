import { taintEffects } from '@taintdeck/scheduling';
import { z } from 'zod';
import type { AccessRule } from '../operation';
import { named, type Shape } from '../shape';

export const roles = ['viewer', 'auditor', 'editor', 'approver', 'admin'] as const;
export type Role = (typeof roles)[number];

export type RoleRule = Exclude<AccessRule, 'public' | 'signed-in'>;

/** The roles that meet each rule. */
export const rolesFor: Readonly<Record<RoleRule, readonly Role[]>> = {
  read: ['viewer', 'auditor', 'editor', 'approver', 'admin'],
  audit: ['auditor', 'admin'],
  edit: ['editor', 'admin'],
  approve: ['approver', 'admin'],
  'edit-or-approve': ['editor', 'approver', 'admin'],
  admin: ['admin'],
};

const patterns = z.array(z.string().min(1).max(317)).min(1).max(100);

export const clusterSelector = z
  .string()
  .min(1)
  .max(2000)
  .optional()
  .describe('Of cluster labels. With `clusters`, both must match. A removed cluster keeps its last labels.');

export const grant = named(
  'Grant',
  z.strictObject({
    role: z.enum(roles),
    clusters: patterns.optional().describe('Here and in `taintKeys` and `namespaces`, `*` is a wildcard.'),
    clusterSelector,
    nodeSelector: z
      .string()
      .min(1)
      .max(2000)
      .optional()
      .describe('Of node labels. Without `namespaces`, the grant then covers no tolerations.'),
    taintKeys: patterns.optional(),
    effects: z
      .array(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']))
      .min(1)
      .optional(),
    namespaces: patterns.optional().describe('Without `nodeSelector`, the grant then covers no taints.'),
  }),
  'A role within scopes. A scope left out means all, except that NoExecute is never implied for an editor.',
);
export type Grant = Shape<typeof grant>;

export const grantList = z.array(grant).max(50);

/** NoExecute deletes pods, so an editor has it only by name. */
export function effectsOf({ role, effects }: Grant): readonly string[] {
  return effects ?? (role === 'editor' ? ['NoSchedule', 'PreferNoSchedule'] : taintEffects);
}

/** A grant that names only namespaces is about workloads. */
export function reachesTaints({ nodeSelector, namespaces }: Grant): boolean {
  return nodeSelector !== undefined || namespaces === undefined;
}

/** A grant that names only nodes is about nodes. */
export function reachesTolerations({ nodeSelector, namespaces }: Grant): boolean {
  return namespaces !== undefined || nodeSelector === undefined;
}
