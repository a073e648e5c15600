import type { AccessRule, Role, Session } from '@taintdeck/contract';
import { createContext, use } from 'react';

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (session === null) throw new Error('useSession is used outside the session gate.');
  return session;
}

export type Right = Exclude<AccessRule, 'public' | 'signed-in'>;

const rolesFor: Record<Right, readonly Role[]> = {
  read: ['viewer', 'auditor', 'editor', 'approver', 'admin'],
  audit: ['auditor', 'admin'],
  edit: ['editor', 'admin'],
  approve: ['approver', 'admin'],
  'edit-or-approve': ['editor', 'approver', 'admin'],
  admin: ['admin'],
};

export function holds({ actor }: Session, right: Right): boolean {
  return actor?.grants.some(({ role }) => rolesFor[right].includes(role)) ?? false;
}

/** Whether some grant has a role for it. The server also applies that grant's scopes. */
export function useRole(right: Right): boolean {
  return holds(useSession(), right);
}
