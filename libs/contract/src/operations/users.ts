import { z } from 'zod';
import { reason } from '../kubernetes-shapes';
import { operation } from '../operation';
import {
  done,
  named,
  pageFields,
  pageParams,
  versionField,
  versionParam,
  type Draft,
  type Shape,
} from '../shape';
import { grant, grantList } from './grants';
import { getSession, newPassword, userName } from './session';

const user = named(
  'User',
  z.object({
    id: z.string(),
    name: z.string(),
    source: z.string().describe('`local` or `single-sign-on`.'),
    status: z.string().describe('`active`, `invited` (has no password yet) or `disabled`.'),
    pause: reason.nullable().describe('Why their tokens are paused, and what resumes them.'),
    groups: z.array(z.string()),
    grants: z.array(grant).describe('Its own, without those of its groups.'),
    createdAt: z.string(),
    lastSignInAt: z.string().nullable(),
    ...versionField,
  }),
);
export type User = Shape<typeof user>;
export type UserDraft = Draft<typeof user>;

const invitation = named(
  'Invitation',
  z.object({
    user,
    link: z.string().describe('Lets whoever opens it set the password, once. Shown only this once.'),
    expiresAt: z.string(),
  }),
);
export type Invitation = Shape<typeof invitation>;
export type InvitationDraft = Draft<typeof invitation>;

const byId = z.object({ id: z.string() });
const groupNames = z.array(userName).max(100);
const inviteToken = z.string().max(200);

export const listUsers = operation({
  name: 'users',
  method: 'GET',
  path: '/users',
  summary: 'List users by name',
  access: 'admin',
  params: z.object(pageParams),
  output: named('UserPage', z.object(pageFields(user))),
});

export const inviteUser = operation({
  name: 'inviteUser',
  method: 'POST',
  path: '/users',
  summary: 'Create a local user, and the link with which they choose a password',
  access: 'admin',
  status: 201,
  body: named(
    'UserInput',
    z.strictObject({ name: userName, grants: grantList.default([]), groups: groupNames.default([]) }),
  ),
  output: invitation,
});

export const updateUser = operation({
  name: 'updateUser',
  method: 'PATCH',
  path: '/users/{id}',
  summary: 'Replace the grants or groups of a user, or disable them',
  access: 'admin',
  params: byId.extend(versionParam),
  body: named(
    'UserUpdateInput',
    z.strictObject({
      grants: grantList.optional(),
      groups: groupNames.optional(),
      disabled: z.boolean().optional(),
    }),
  ),
  output: user,
});

export const removeUser = operation({
  name: 'removeUser',
  method: 'DELETE',
  path: '/users/{id}',
  summary: 'Remove a user with their sessions and tokens. History keeps the name',
  access: 'admin',
  params: byId,
  output: done,
});

export const resetPassword = operation({
  name: 'resetPassword',
  method: 'POST',
  path: '/users/{id}/reset-password',
  summary: 'Erase the password and sessions of a user, and create a link to choose a new one',
  access: 'admin',
  params: byId,
  output: invitation,
});

export const inspectInvite = operation({
  name: 'inspectInvite',
  method: 'POST',
  path: '/invite/inspect',
  summary: 'Tell whose an invitation is',
  access: 'public',
  body: named('InviteInput', z.strictObject({ token: inviteToken })),
  output: named('Invitee', z.object({ name: z.string() })),
});

export const acceptInvite = operation({
  name: 'acceptInvite',
  method: 'POST',
  path: '/invite/accept',
  summary: 'Choose a password with the token of an invitation, and sign in',
  access: 'public',
  body: named('AcceptInviteInput', z.strictObject({ token: inviteToken, password: newPassword })),
  output: getSession.output,
});

export const getAccount = operation({
  name: 'account',
  method: 'GET',
  path: '/account',
  summary: 'Your own user; null for a token',
  access: 'signed-in',
  output: named('Account', z.object({ user: user.nullable() })),
});

export const changePassword = operation({
  name: 'changePassword',
  method: 'POST',
  path: '/account/password',
  summary: 'Change your password, and end your other sessions',
  access: 'signed-in',
  body: named('PasswordInput', z.strictObject({ currentPassword: z.string().max(1024), newPassword })),
  output: done,
});
