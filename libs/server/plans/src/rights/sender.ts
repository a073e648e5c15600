import { holdsRole } from '@taintdeck/access';
import { actorParams } from '@taintdeck/contract';
import { personOf, type Sender } from '@taintdeck/planning';
import type { Actor } from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';
import type { States } from '../store/plan-model';
import { refusalOf, type Demands, type Right } from './plan-rights';

type Demanding = Omit<Demands, 'method'> & { readonly plan: Pick<Demands, 'method'> };

export function senderOf(actor: Actor, { plan, clusterPlans, steps }: Demanding, states: States): Sender {
  // Each answer takes a look at every step.
  const refusals = new Map<Right, Reason | null>();
  return {
    person: personOf(actor),
    named: actorParams(actor),
    holds: (role) => holdsRole(actor, role),
    lacks(right) {
      if (!refusals.has(right))
        refusals.set(right, refusalOf(actor, right, { method: plan.method, clusterPlans, steps }, states));
      return refusals.get(right) ?? null;
    },
  };
}
