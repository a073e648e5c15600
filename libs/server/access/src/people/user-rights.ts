import type { Actor } from '@taintdeck/platform';
import type { Prisma, Transaction } from '@taintdeck/store';
import { storedGrants } from '../rights/check-grants';

export type UserRow = Prisma.UserModel;

export interface UserWithGroups extends Pick<UserRow, 'id' | 'name' | 'grants'> {
  readonly groups: readonly Pick<UserRow, 'grants'>[];
}

/** Names that differ only in case or in Unicode form are one name. */
export function localNameOf(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

export async function actorOfUser(client: Transaction, user: UserRow): Promise<Actor> {
  const groups =
    user.groups.length === 0
      ? []
      : await client.userGroup.findMany({ where: { name: { in: user.groups } }, orderBy: { name: 'asc' } });
  return actorOf({ ...user, groups });
}

export function actorOf({ id, name, grants, groups }: UserWithGroups): Actor {
  return {
    type: 'user',
    id,
    name,
    principalId: id,
    grants: [{ grants }, ...groups].flatMap(storedGrants),
    ceilings: [],
  };
}

/** Only those who can sign in count: an invitation that nobody accepts administers nothing. */
export async function hasAdmin(client: Transaction): Promise<boolean> {
  const found = await client.$queryRaw<unknown[]>`
    SELECT 1 FROM users u
    WHERE NOT u.disabled AND (u.password_hash IS NOT NULL OR u.external_id IS NOT NULL)
      AND (u.grants @> '[{"role": "admin"}]' OR EXISTS (
        SELECT 1 FROM user_groups g WHERE g.name = ANY (u.groups) AND g.grants @> '[{"role": "admin"}]'))
    LIMIT 1`;
  return found.length > 0;
}

/** History shows people by name, so no two may share one, however they sign in. */
export async function isNameTaken(client: Transaction, name: string, exceptId = ''): Promise<boolean> {
  const others = await client.user.findMany({ where: { id: { not: exceptId } }, select: { name: true } });
  return others.some((other) => localNameOf(other.name) === localNameOf(name));
}
