import { userName } from '@taintdeck/contract';
import { ConfigError } from '@taintdeck/platform';
import type { Transaction } from '@taintdeck/store';
import { AccessLog } from '../log/access-log';
import { forgetAttempts } from '../people/password-throttle';
import { isNameTaken, localNameOf } from '../people/user-rights';
import { storedGrants } from '../rights/check-grants';
import { hashPassword } from '../secrets/password';
import { randomSecret } from '../secrets/random-secret';
import { operator, withDatabase, type Installation } from './with-database';

/** Gives the new password. It is generated, so that none is typed into a shell's history. */
export function recoverPassword(
  installation: Installation,
  typedName: string,
  asAdmin: boolean,
): Promise<string> {
  const { data: name } = userName.safeParse(typedName);
  if (name === undefined) throw new ConfigError('A name has 1 to 200 characters, and no control character.');
  return withDatabase(installation, async (database) => {
    const password = randomSecret().slice(0, 24);
    const data = {
      passwordHash: await hashPassword(password),
      disabled: false,
      inviteHash: null,
      inviteExpiresAt: null,
    };
    await database.prisma.$transaction(async (client) => {
      const localName = localNameOf(name);
      const before = await client.user.findUnique({ where: { localName } });
      if (!before) await checkNewName(client, name, asAdmin);
      const held = before ? storedGrants(before) : [];
      const grants = asAdmin ? [{ role: 'admin' }, ...held.filter(({ role }) => role !== 'admin')] : held;
      const user = await client.user.upsert({
        where: { localName },
        create: { ...data, name, localName, groups: [], grants },
        update: { ...data, grants, sessions: { deleteMany: {} } },
      });
      await client.setupToken.deleteMany();
      await forgetAttempts(client, name);
      const event = {
        action: before ? 'user.password-reset' : 'user.created',
        target: user.name,
        details: { grants },
      };
      await new AccessLog(database).record(operator, event, client);
    });
    return password;
  });
}

async function checkNewName(client: Transaction, name: string, asAdmin: boolean): Promise<void> {
  if (await isNameTaken(client, name))
    throw new Error(
      `${name} uses single sign-on and has no password here. Choose another name, with --admin.`,
    );
  if (!asAdmin) throw new Error(`There is no user named ${name}. Add --admin to create one as an admin.`);
}
