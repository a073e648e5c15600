import { isWaiting, planStatuses, type PlanStatus } from '../plan/plan';
import { cancel, decide, decisions, refresh, supersede } from './deciding';
import type { Dated, EventType, LoadedPlan, Outcome } from './events';
import { expire, extend, reverted } from './expiring';
import { becomes } from './outcomes';
import { recover } from './recovering';
import { endWave, stop, takeResults } from './running';
import { launch, start } from './starting';

export interface Rule<Type extends EventType> {
  /** The statuses that take the event. */
  readonly from: readonly PlanStatus[];
  /** What else must hold. */
  when?(plan: LoadedPlan): boolean;
  /** It has happened already, so to send it again is no error and does nothing. */
  repeats?(plan: LoadedPlan): boolean;
  take(plan: LoadedPlan, event: Dated<Type>): Outcome;
}

const waiting = ['planned', 'awaiting_approval'] as const;
const flawed = ['partly_applied', 'failed'] as const;
const allBut = (...left: PlanStatus[]): PlanStatus[] => planStatuses.filter((each) => !left.includes(each));
const isScheduled = ({ expiryStatus }: LoadedPlan): boolean => expiryStatus === 'scheduled';

function decision(type: keyof typeof decisions): Rule<typeof type> {
  return {
    // A plan that no rule holds back can be approved all the same, as a colleague's review.
    from: type === 'approve' ? waiting : ['awaiting_approval'],
    repeats: ({ approval }) => approval?.decision === decisions[type],
    take: decide,
  };
}

/** A plan's life. `senders.ts` says who may send each action, and docs/plan-states.md is checked against both. */
export const rules: { readonly [Type in EventType]: Rule<Type> } = {
  apply: {
    from: waiting,
    repeats: ({ status }) => ['applying', 'applied', ...flawed].includes(status),
    take: start,
  },
  approve: decision('approve'),
  reject: decision('reject'),
  'break-glass': decision('break-glass'),
  cancel: { from: [...waiting, 'applying'], repeats: ({ status }) => status === 'cancelled', take: cancel },
  retry: {
    from: flawed,
    when: ({ steps }) => steps.some(({ status }) => status === 'failed' || status === 'skipped'),
    repeats: ({ status }) => status === 'applying',
    take: start,
  },
  revert: {
    from: allBut('applying'),
    when: ({ steps }) => steps.some(({ written }) => written !== null),
    take: (plan) => becomes(plan),
  },
  refresh: { from: allBut('applying', 'applied'), take: refresh },
  extend: {
    from: planStatuses,
    when: (plan) => isScheduled(plan) || (plan.expiryStatus === 'unarmed' && isWaiting(plan)),
    take: extend,
  },

  launch: { from: ['planned'], take: launch },
  results: { from: ['applying'], take: takeResults },
  recover: { from: planStatuses, take: recover },
  stop: { from: ['applying'], when: ({ outcome }) => outcome === null, take: stop },
  'wave-done': { from: ['applying'], take: endWave },
  expire: { from: planStatuses, when: isScheduled, take: expire },
  'move-expiry': {
    from: planStatuses,
    when: isScheduled,
    take: (plan, { expiresAt }) => becomes({ ...plan, expiresAt }),
  },
  reverted: {
    from: planStatuses,
    when: (plan) => isScheduled(plan) || plan.expiryStatus === 'started',
    take: reverted,
  },
  supersede: { from: waiting, take: supersede },
};
