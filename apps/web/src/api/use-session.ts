import { rolesFor, type RoleRule, type Session } from '@taintdeck/contract';
import { createContext, use } from 'react';

export const SessionContext = createContext<Session | null>(null);

export function useSession(): Session {
  const session = use(SessionContext);
  if (session === null) throw new Error('useSession is used outside the session gate.');
  return session;
}

export function holds({ actor }: Session, right: RoleRule): boolean {
  return actor?.grants.some(({ role }) => rolesFor[right].includes(role)) ?? false;
}

/** Whether some grant has a role for it. The server also applies that grant's scopes. */
export function useRole(right: RoleRule): boolean {
  return holds(useSession(), right);
}
