import { adminTokenActor, type Actor } from '@taintdeck/platform';
import type { Prisma, Transaction } from '@taintdeck/store';
import { actorOfUser } from '../people/user-rights';
import { storedGrants } from '../rights/check-grants';

export type TokenRow = Prisma.ApiTokenModel;

export function statusOf({ revokedAt, expiresAt }: TokenRow): 'active' | 'expired' | 'revoked' {
  if (revokedAt) return 'revoked';
  return expiresAt.getTime() > Date.now() ? 'active' : 'expired';
}

/** Null unless the token and everyone in its line of creators are still in good standing. */
export async function actorOfToken(client: Transaction, token: TokenRow): Promise<Actor | null> {
  const { id, name, userId, ancestorIds } = token;
  const ancestors =
    ancestorIds.length === 0
      ? []
      : await client.apiToken.findMany({ where: { id: { in: ancestorIds } }, orderBy: { id: 'asc' } });
  if (ancestors.length < ancestorIds.length) return null;
  if ([token, ...ancestors].some((each) => statusOf(each) !== 'active')) return null;
  const ceilings = ancestors.map(storedGrants);
  let owner = adminTokenActor.name;
  if (userId !== null) {
    const user = await client.user.findUnique({ where: { id: userId, disabled: false } });
    if (!user) return null;
    owner = user.name;
    ceilings.push((await actorOfUser(client, user)).grants);
  }
  // Each token that the admin token made stands for someone different.
  const principalId = userId ?? ancestorIds[0] ?? id;
  return { type: 'token', id, name, owner, principalId, grants: storedGrants(token), ceilings };
}
