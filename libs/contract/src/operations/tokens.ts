import { z } from 'zod';
import { reason } from '../kubernetes-shapes';
import { operation } from '../operation';
import {
  instant,
  named,
  pageFields,
  pageParams,
  versionField,
  versionParam,
  type Draft,
  type Shape,
} from '../shape';
import { actorShape } from './actor';
import { grant, grantList } from './grants';
import { userName } from './session';

const apiToken = named(
  'ApiToken',
  z.object({
    id: z.string(),
    name: z.string(),
    status: z.string().describe('`active`, `paused`, `expired` or `revoked`.'),
    pause: reason.nullable().describe('Why it is paused, and what resumes it.'),
    pausesAt: z.string().nullable().describe('When it will pause, unless its owner signs in before then.'),
    grants: z.array(grant),
    createdBy: z.string().describe('The name of `creator`.'),
    creator: actorShape,
    userId: z.string().nullable().describe('The user whose rights bound it; null under the admin token.'),
    createdAt: z.string(),
    expiresAt: z.string(),
    lastUsedAt: z.string().nullable().describe('To the minute.'),
    ...versionField,
  }),
);
export type ApiToken = Shape<typeof apiToken>;
export type ApiTokenDraft = Draft<typeof apiToken>;

const byId = z.object({ id: z.string() });

export const listTokens = operation({
  name: 'tokens',
  method: 'GET',
  path: '/tokens',
  summary: 'List your API tokens, or as an admin all of them',
  access: 'signed-in',
  params: z.object(pageParams),
  output: named('ApiTokenPage', z.object(pageFields(apiToken))),
});

export const createToken = operation({
  name: 'createToken',
  method: 'POST',
  path: '/tokens',
  summary: 'Create an API token with at most your own rights',
  access: 'signed-in',
  status: 201,
  body: named(
    'TokenInput',
    z.strictObject({
      name: userName,
      grants: grantList,
      expiresAt: instant.optional().describe('In 90 days unless given.'),
    }),
  ),
  output: named('NewApiToken', apiToken.extend({ token: z.string().describe('Shown only this once.') })),
});

export const updateToken = operation({
  name: 'updateToken',
  method: 'PATCH',
  path: '/tokens/{id}',
  summary: 'Replace the grants of an API token',
  access: 'signed-in',
  params: byId.extend(versionParam),
  body: named('TokenUpdateInput', z.strictObject({ grants: grantList })),
  output: apiToken,
});

export const revokeToken = operation({
  name: 'revokeToken',
  method: 'DELETE',
  path: '/tokens/{id}',
  summary: 'Revoke an API token, and every token that was made with it',
  access: 'signed-in',
  params: byId,
  output: apiToken,
});
