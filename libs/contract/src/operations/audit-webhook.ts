import { z } from 'zod';
import { operation } from '../operation';
import { named, type Shape } from '../shape';
import { actorShape } from './actor';

const auditWebhook = named(
  'AuditWebhook',
  z.object({
    enabled: z.boolean(),
    url: z.string().describe('Where the API server posts its events.'),
    issuedAt: z.string().nullable(),
    issuedBy: z.string().nullable().describe('The name of `issuer`.'),
    issuer: actorShape.nullable(),
    previousTokenExpiresAt: z
      .string()
      .nullable()
      .describe('Set while the token before this one still works.'),
    lastEventAt: z.string().nullable(),
    policy: z.string().describe('The file for `--audit-policy-file`.'),
  }),
);
export type AuditWebhook = Shape<typeof auditWebhook>;

const path = '/clusters/{name}/audit-webhook';
const byName = z.object({ name: z.string() });

export const getAuditWebhook = operation({
  name: 'auditWebhook',
  method: 'GET',
  path,
  summary: "Get the state of a cluster's audit webhook",
  access: 'read',
  params: byName,
  output: auditWebhook,
});

export const issueAuditToken = operation({
  name: 'issueAuditToken',
  method: 'POST',
  path,
  summary: "Issue or rotate the token of a cluster's audit webhook. The one before it works for a day more",
  access: 'admin',
  status: 201,
  params: byName,
  output: named(
    'NewAuditToken',
    auditWebhook.extend({
      token: z.string().describe('Shown only this once.'),
      kubeconfig: z.string().describe('The file for `--audit-webhook-config-file`, with the token in it.'),
    }),
  ),
});

export const revokeAuditTokens = operation({
  name: 'revokeAuditTokens',
  method: 'DELETE',
  path,
  summary: "End every token of a cluster's audit webhook at once",
  access: 'admin',
  params: byName,
  output: auditWebhook,
});

export const receiveAuditEvents = operation({
  name: 'receiveAuditEvents',
  method: 'POST',
  path: '/audit-events/{clusterId}',
  summary: "Take an API server's audit.k8s.io/v1 EventList. Only the cluster's webhook token opens it",
  access: 'public',
  transfer: 'upload',
  params: z.object({
    clusterId: z.string(),
    timeout: z.string().optional().describe('Ignored. An API server adds it.'),
  }),
  output: named(
    'AuditReceipt',
    z.object({
      events: z.int(),
      writes: z.int().describe('The writes among them that can explain a change.'),
    }),
  ),
});
