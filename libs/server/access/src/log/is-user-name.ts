import type { Transaction } from '@taintdeck/store';

/** Whether some user has or had this name. A filter by such a name leaves out the tokens that are named alike. */
export async function isUserName(client: Transaction, name: string): Promise<boolean> {
  if (await client.user.findFirst({ where: { name }, select: { id: true } })) return true;
  const where = { cluster: null, action: 'user.removed', target: name };
  return (await client.accessEntry.findFirst({ where, select: { id: true } })) !== null;
}
