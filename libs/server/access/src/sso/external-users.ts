import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { userName } from '@taintdeck/contract';
import { systemActor } from '@taintdeck/platform';
import type { Transaction } from '@taintdeck/store';
import { AccessLog } from '../log/access-log';
import { AccessChanges } from '../people/access-changes';
import { isNameTaken, type UserRow } from '../people/user-rights';
import { hashOf } from '../secrets/random-secret';
import type { Identity } from './identity-provider';

@Injectable()
export class ExternalUsers {
  constructor(
    private readonly changes: AccessChanges,
    private readonly accessLog: AccessLog,
  ) {}

  /** The provider's word on groups is final, even where it takes away the last admin. */
  upsert(identity: Identity): Promise<UserRow> {
    const { externalId } = identity;
    // Unlike a name, a group is never tidied: " admins" must not become "admins".
    const groups = [...new Set(usable(identity.groups))]
      .filter((group) => identity.groups.includes(group))
      .sort();
    return this.changes.inTurn(async (client) => {
      const before = await client.user.findUnique({ where: { externalId } });
      const name = await freeName(client, identity, before?.id);
      const user = await client.user.upsert({
        where: { externalId },
        create: { externalId, name, groups, grants: [] },
        update: { name, groups },
      });
      const details = {
        before: before && { name: before.name, groups: before.groups },
        after: { name, groups },
      };
      if (!isDeepStrictEqual(details.before, details.after)) {
        const event = { action: before ? 'user.changed' : 'user.created', target: name, details };
        await this.accessLog.record(systemActor, event, client);
      }
      return user;
    });
  }
}

function usable(claims: readonly unknown[]): string[] {
  return claims.flatMap((claim) => userName.safeParse(claim).data ?? []);
}

/** People can often choose their name at the provider, so it never makes them, or makes them look like, someone else. */
async function freeName(client: Transaction, { names, externalId }: Identity, id?: string): Promise<string> {
  const [name = 'user'] = usable(names);
  return (await isNameTaken(client, name, id)) ? `${name} (SSO ${hashOf(externalId).slice(0, 6)})` : name;
}
