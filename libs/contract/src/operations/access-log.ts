import { z } from 'zod';
import { operation } from '../operation';
import { clusterFilter, instant, named, pageFields, pageParams, type Shape } from '../shape';
import { tokenOwner } from './actor';
import { roles } from './grants';

const accessEntry = named(
  'AccessEntry',
  z.object({
    id: z.string(),
    at: z.string(),
    actor: named(
      'AccessActor',
      z.object({ type: z.string(), id: z.string(), name: z.string(), owner: tokenOwner }),
    ),
    action: z
      .string()
      .describe(
        'Such as `sign-in`, `request.refused` or `user.changed`. After 500 refusals of one caller in an hour, `refusals.muted` stands for the rest.',
      ),
    target: z.string().nullable(),
    cluster: z.string().nullable(),
    namespace: z.string().nullable(),
    outcome: z.string().describe('`done` or `refused`.'),
    address: z.string().nullable(),
    details: z.record(z.string(), z.unknown()).nullable().describe('Null where your grants hide them.'),
  }),
);
export type AccessEntry = Shape<typeof accessEntry>;

const filter = z.object({
  ...clusterFilter,
  actor: z
    .string()
    .optional()
    .describe('The exact name of a user or token. A name that both have means the user.'),
  actorType: z.enum(['user', 'token', 'system', 'anonymous']).optional(),
  action: z.string().optional().describe('An action, or its beginning, such as `token`.'),
  outcome: z.enum(['done', 'refused']).optional(),
  search: z.string().max(200).optional().describe('Text in the actor, action, target or address.'),
  since: instant.optional(),
  until: instant.optional(),
});
export type AccessLogFilter = Shape<typeof filter>;

const movedRights = z.object({
  grants: z.array(z.object({ type: z.string(), name: z.string(), role: z.enum(roles) })),
  approvalRules: z.array(z.string()),
});
export type MovedRights = Shape<typeof movedRights>;

/** The details of a `cluster.relabelled` entry. */
export const relabelling = z.object({
  before: z.record(z.string(), z.string()),
  after: z.record(z.string(), z.string()),
  gained: movedRights,
  lost: movedRights,
});

export const listAccessLog = operation({
  name: 'accessLog',
  method: 'GET',
  path: '/access-log',
  summary: 'List sign-ins, refusals and changes to access and settings, newest first',
  access: 'audit',
  params: filter.extend(pageParams),
  output: named('AccessEntryPage', z.object(pageFields(accessEntry))),
});

export const exportAccessLog = operation({
  name: 'exportAccessLog',
  method: 'GET',
  path: '/access-log/export',
  summary: 'Export the access log as CSV or JSON Lines',
  access: 'audit',
  transfer: 'download',
  params: filter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') }),
  output: z.string(),
});
