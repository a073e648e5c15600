import { Injectable } from '@nestjs/common';
import {
  emptyGroupVersion,
  listGroups,
  putGroup,
  removeGroup,
  type Grant,
  type Group,
  type Page,
} from '@taintdeck/contract';
import { DomainError, Handles, pageOf, refuseStale, versionOf, type Call } from '@taintdeck/platform';
import { Database, type Transaction } from '@taintdeck/store';
import { AccessLog } from '../log/access-log';
import { checkGrants, storedGrants } from '../rights/check-grants';
import { AccessChanges } from './access-changes';

@Injectable()
export class Groups {
  constructor(
    private readonly database: Database,
    private readonly changes: AccessChanges,
    private readonly accessLog: AccessLog,
  ) {}

  @Handles(listGroups)
  async list({ params }: Call<typeof listGroups>): Promise<Page<Group>> {
    const members = await membersByGroup(this.database.prisma);
    const rows = await this.database.prisma.userGroup.findMany();
    const grants = new Map(rows.map((row) => [row.name, storedGrants(row)]));
    const groups = [...new Set([...grants.keys(), ...members.keys()])].map((name) =>
      viewOf(name, grants.get(name) ?? [], members),
    );
    return pageOf(groups, ({ name }) => [name], params);
  }

  @Handles(putGroup)
  async put({
    actor,
    params: { name, resourceVersion },
    body: { grants: wanted },
  }: Call<typeof putGroup>): Promise<Group> {
    const grants = checkGrants(wanted);
    return this.changes.make(async (client) => {
      const row = await client.userGroup.findUnique({ where: { name } });
      const before = row ? storedGrants(row) : [];
      refuseStale(resourceVersion, { grants: before }, versionOfGrants(before));
      const saved = await client.userGroup.upsert({
        where: { name },
        create: { name, grants },
        update: { grants },
      });
      const details = { before, after: grants };
      await this.accessLog.record(actor, { action: 'group.changed', target: name, details }, client);
      return viewOf(name, storedGrants(saved), await membersByGroup(client));
    });
  }

  @Handles(removeGroup)
  remove({ actor, params: { name } }: Call<typeof removeGroup>): Promise<{ done: boolean }> {
    return this.changes.make(async (client) => {
      const before = await client.userGroup.findUnique({ where: { name } });
      await client.userGroup.deleteMany({ where: { name } });
      const leavers = await client.$executeRaw`
        UPDATE users SET groups = array_remove(groups, ${name})
        WHERE local_name IS NOT NULL AND ${name} = ANY (groups)`;
      if (!before && leavers === 0) throw new DomainError('not-found', 'group_not_found', { name });
      const details = { grants: before?.grants ?? [] };
      await this.accessLog.record(actor, { action: 'group.removed', target: name, details }, client);
      return { done: true };
    });
  }
}

function viewOf(name: string, grants: readonly Grant[], members: ReadonlyMap<string, string[]>): Group {
  return { name, grants, members: members.get(name) ?? [], resourceVersion: versionOfGrants(grants) };
}

function versionOfGrants(grants: readonly Grant[]): string {
  return grants.length > 0 ? versionOf(grants) : emptyGroupVersion;
}

async function membersByGroup(client: Transaction): Promise<Map<string, string[]>> {
  const rows = await client.$queryRaw<{ name: string; members: string[] }[]>`
    SELECT g AS name, array_agg(u.name ORDER BY u.name) AS members FROM users u, unnest(u.groups) g GROUP BY g`;
  return new Map(rows.map(({ name, members }) => [name, members]));
}
