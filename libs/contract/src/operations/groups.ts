import { z } from 'zod';
import { operation } from '../operation';
import { done, named, pageFields, pageParams, versionField, versionParam, type Shape } from '../shape';
import { grant, grantList } from './grants';
import { userName } from './session';

const group = named(
  'Group',
  z.object({ name: z.string(), grants: z.array(grant), members: z.array(z.string()), ...versionField }),
);
export type Group = Shape<typeof group>;

/** The `resourceVersion` of a group that has no grants, or does not exist. */
export const emptyGroupVersion = '0';

const byName = z.object({ name: userName });

export const listGroups = operation({
  name: 'groups',
  method: 'GET',
  path: '/groups',
  summary: 'List the groups that have grants or members',
  access: 'admin',
  params: z.object(pageParams),
  output: named('GroupPage', z.object(pageFields(group))),
});

export const putGroup = operation({
  name: 'putGroup',
  method: 'PUT',
  path: '/groups/{name}',
  summary: 'Set the grants of a group, local or from single sign-on',
  access: 'admin',
  params: byName.extend(versionParam),
  body: named('GroupInput', z.strictObject({ grants: grantList })),
  output: group,
});

export const removeGroup = operation({
  name: 'removeGroup',
  method: 'DELETE',
  path: '/groups/{name}',
  summary: 'Remove the grants of a group, and take local users out of it',
  access: 'admin',
  params: byName,
  output: done,
});
