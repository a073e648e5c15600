import { isHeld } from '../plan/maintenance';
import { isWaiting, planStatuses, waitingStatuses, type PlanStatus } from '../plan/plan';
import { recheck } from './approving';
import { cancel, decide, decisions, refresh, supersede } from './deciding';
import type { Dated, EventType, LoadedPlan, Outcome } from './events';
import { expire, extend, reverted } from './expiring';
import { becomes } from './outcomes';
import { recover } from './recovering';
import { attend, takeBatch, takeProgress } from './rolling';
import { endWave, stop, takeResults } from './running';
import { begin, launch, start } from './starting';
import { goesOnByItself, pause, release, resume, skip } from './steering';

export interface Rule<Type extends EventType> {
  /** The statuses that take the event. */
  readonly from: readonly PlanStatus[];
  /** What else must hold. */
  when?(plan: LoadedPlan): boolean;
  /** A plan that has been reverted does not take it. */
  readonly unlessReverted?: true;
  /** It has happened already, so to send it again is no error and does nothing. */
  repeats?(plan: LoadedPlan): boolean;
  take(plan: LoadedPlan, event: Dated<Type>): Outcome;
}

const underWay = ['applying', 'paused'] as const;
const flawed = ['partly_applied', 'failed'] as const;
const allBut = (...left: PlanStatus[]): PlanStatus[] => planStatuses.filter((each) => !left.includes(each));
const rolls = ({ method }: LoadedPlan): boolean => method.rolling !== undefined;
const willExpire = ({ expiryStatus }: LoadedPlan): boolean => expiryStatus === 'scheduled';

function decision(type: keyof typeof decisions): Rule<typeof type> {
  return {
    // A plan that no rule holds back can be approved all the same, as a colleague's review.
    from: type === 'approve' ? waitingStatuses : ['awaiting_approval'],
    unlessReverted: true,
    repeats: ({ approval }) => approval?.decision === decisions[type],
    take: decide,
  };
}

/** A plan's life. `senders.ts` says who may send each action, and docs/plan-states.md is checked against both. */
export const rules: { readonly [Type in EventType]: Rule<Type> } = {
  apply: {
    from: waitingStatuses,
    unlessReverted: true,
    repeats: ({ status }) => ['scheduled', ...underWay, 'applied', ...flawed].includes(status),
    take: start,
  },
  approve: decision('approve'),
  reject: decision('reject'),
  'break-glass': decision('break-glass'),
  cancel: {
    from: [...waitingStatuses, 'scheduled', ...underWay],
    repeats: ({ status }) => status === 'cancelled',
    take: cancel,
  },
  retry: {
    from: flawed,
    unlessReverted: true,
    when: ({ steps }) => steps.some(({ status }) => status === 'failed' || status === 'skipped'),
    repeats: ({ status }) => status === 'applying',
    take: start,
  },
  revert: {
    from: allBut(...underWay),
    unlessReverted: true,
    when: ({ steps }) => steps.some(({ written }) => written !== null),
    take: (plan) => becomes(plan),
  },
  refresh: { from: allBut(...underWay, 'applied'), take: refresh },
  extend: {
    from: planStatuses,
    when: (plan) =>
      willExpire(plan) ||
      (plan.expiryStatus === 'unarmed' && (isWaiting(plan) || plan.status === 'scheduled')),
    take: extend,
  },
  pause: {
    from: underWay,
    when: (plan) => rolls(plan) && plan.outcome === null && goesOnByItself(plan),
    repeats: (plan) => plan.status === 'paused' && !goesOnByItself(plan),
    take: pause,
  },
  resume: { from: ['paused'], repeats: (plan) => plan.status === 'applying' && rolls(plan), take: resume },
  release: { from: underWay, when: rolls, take: release },
  skip: { from: underWay, when: rolls, take: skip },

  launch: { from: ['planned'], take: launch },
  begin: { from: ['scheduled'], take: begin },
  attend: { from: ['applying'], when: (plan) => rolls(plan) && plan.outcome === null, take: attend },
  batch: {
    from: ['applying'],
    when: (plan) => rolls(plan) && plan.outcome === null && !plan.steps.some(isHeld),
    take: takeBatch,
  },
  progress: { from: underWay, when: rolls, take: takeProgress },
  results: { from: ['applying'], when: (plan) => !rolls(plan), take: takeResults },
  recover: { from: planStatuses, take: recover },
  stop: { from: ['applying'], when: (plan) => !rolls(plan) && plan.outcome === null, take: stop },
  'wave-done': { from: underWay, take: endWave },
  expire: { from: planStatuses, when: willExpire, take: expire },
  'move-expiry': {
    from: planStatuses,
    when: willExpire,
    take: (plan, { expiresAt }) => becomes({ ...plan, expiresAt }),
  },
  reverted: {
    from: planStatuses,
    when: (plan) => willExpire(plan) || plan.expiryStatus === 'started',
    take: reverted,
  },
  supersede: { from: waitingStatuses, take: supersede },
  recheck: { from: waitingStatuses, take: recheck },
};
