import { holdsRole, sightOf, type Sight } from '@taintdeck/access';
import { faultFor } from '@taintdeck/fleet';
import type { Actor } from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';
import type { Part } from './plan-model';

export type Seen<Shown extends Part> = Shown & {
  readonly sight: Sight;
  /** Keeps the cluster's address and credentials from all but admins. */
  readonly told: (fault: Reason) => Reason;
};

/** Goes by the name that the cluster had, so that its plans outlive its removal as its history does. */
export function partsSeenBy<Shown extends Part>(actor: Actor, parts: readonly Shown[]): Seen<Shown>[] {
  return parts.flatMap((part) => {
    const sight = sightOf(actor, part.clusterName);
    const reader = { name: part.clusterName, seesConnection: holdsRole(actor, 'admin') };
    return sight ? [{ ...part, sight, told: (fault: Reason) => faultFor(reader, fault) }] : [];
  });
}

export function hasVisibleStep({ summary, sight }: Seen<Part>): boolean {
  return summary.changes.some(({ namespace }) => sight.sees(namespace));
}

export function seesAnyOf(actor: Actor, parts: readonly Part[]): boolean {
  return partsSeenBy(actor, parts).some(hasVisibleStep);
}

export function seesAllOf(actor: Actor, parts: readonly Part[]): boolean {
  return partsSeenBy(actor, parts).length === parts.length;
}
