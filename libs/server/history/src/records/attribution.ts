import { namedActor, type NamedActor } from '@taintdeck/contract';

/** Who made a change. An outside change has no name until an audit event gives it one. */
export interface Attribution {
  readonly actorType: string;
  readonly actorId: string | null;
  readonly actorName: string | null;
  readonly planId: string | null;
  readonly reason: string | null;
  readonly approver: string | null;
  /** `People`. The hash has always covered this column, so old and new records are hashed alike. */
  readonly details?: unknown;
}

/** Records of release 0.1.0 lack this. */
export interface People {
  readonly actor: NamedActor;
  readonly author?: NamedActor;
  readonly approvedBy?: NamedActor;
}

type Identified = NamedActor & { readonly id: string };

export interface AttributedPlan {
  readonly id: string;
  readonly reason: string;
  readonly author: Identified;
  readonly appliedBy: Identified | null;
  readonly approval: { readonly decision: string; readonly by: NamedActor } | null;
}

const nobody = { actorId: null, actorName: null, planId: null, reason: null, approver: null };
export const outsider: Attribution = { ...nobody, actorType: 'external' };
export const taintdeckItself: Attribution = { ...nobody, actorType: 'system', actorName: 'taintdeck' };

export function actorAttribution(actor: Identified): Attribution {
  const details: People = { actor: namedActor(actor) };
  return { ...nobody, actorType: actor.type, actorId: actor.id, actorName: actor.name, details };
}

export function planAttribution(plan: AttributedPlan): Attribution {
  const { approval } = plan;
  return {
    ...actorAttribution(plan.appliedBy ?? plan.author),
    planId: plan.id,
    reason: plan.reason,
    approver: approval && `${approval.by.name}${approval.decision === 'break-glass' ? ' (break glass)' : ''}`,
    details: peopleOf(plan),
  };
}

export function peopleOf({ author, appliedBy, approval }: AttributedPlan): People {
  return {
    actor: namedActor(appliedBy ?? author),
    author: namedActor(author),
    ...(approval && { approvedBy: namedActor(approval.by) }),
  };
}
