import { holdsRole, namespaceScopeOf, type NamespaceScope } from '@taintdeck/access';
import { faultFor } from '@taintdeck/fleet';
import type { Actor } from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';
import type { Part } from './plan-model';

export type Seen<Shown extends Part> = Shown & {
  readonly scope: NamespaceScope;
  /** Keeps the cluster's address and credentials from all but admins. */
  readonly told: (fault: Reason) => Reason;
};

/** Goes by the name that the cluster had, so that its plans outlive its removal as its history does. */
export function partsSeenBy<Shown extends Part>(actor: Actor, parts: readonly Shown[]): Seen<Shown>[] {
  return parts.flatMap((part) => {
    const scope = namespaceScopeOf(actor, part.clusterName);
    const reader = { name: part.clusterName, seesConnection: holdsRole(actor, 'admin') };
    return scope ? [{ ...part, scope, told: (fault: Reason) => faultFor(reader, fault) }] : [];
  });
}

export function hasVisibleStep({ summary, scope }: Seen<Part>): boolean {
  return summary.changes.some(({ namespace }) => scope.sees(namespace));
}

export function seesAnyOf(actor: Actor, parts: readonly Part[]): boolean {
  return partsSeenBy(actor, parts).some(hasVisibleStep);
}

export function seesAllOf(actor: Actor, parts: readonly Part[]): boolean {
  return partsSeenBy(actor, parts).length === parts.length;
}
