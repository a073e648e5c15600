import type { Draft, rollingInput, weekdays } from '@taintdeck/contract';

export const holds = ['released', 'rebooted', 'time'] as const;
export type Weekday = (typeof weekdays)[number];

/** Null is an empty field. */
export interface RollingForm {
  readonly batch: number | null;
  readonly hold: (typeof holds)[number];
  readonly holdMinutes: number | null;
  readonly recoveryMinutes: number | null;
  readonly allowNodesDown: boolean;
  readonly inWindow: boolean;
  readonly days: readonly Weekday[];
  readonly start: string;
  readonly end: string;
  readonly timeZone: string;
}

export const plainRolling: RollingForm = {
  batch: 1,
  hold: 'released',
  holdMinutes: 10,
  recoveryMinutes: 10,
  allowNodesDown: false,
  inWindow: false,
  days: ['sat', 'sun'],
  start: '02:00',
  end: '06:00',
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
};

export function missingFromRolling(form: RollingForm): 'hold' | 'window' | null {
  const { hold, holdMinutes, inWindow, days, start, end, timeZone } = form;
  if (hold === 'time' && holdMinutes === null) return 'hold';
  return inWindow && [days, start, end, timeZone].some(({ length }) => length === 0) ? 'window' : null;
}

export function rollingRequest(form: RollingForm): Draft<typeof rollingInput> {
  const { batch, hold, holdMinutes, recoveryMinutes, allowNodesDown, days, start, end, timeZone } = form;
  return {
    batch: batch || undefined,
    ...(hold === 'time' ? { holdSeconds: (holdMinutes ?? 0) * 60 } : { until: hold }),
    recoveryTimeoutSeconds: recoveryMinutes ? recoveryMinutes * 60 : undefined,
    allowNodesDown,
    window: form.inWindow ? { days, start, end, timeZone } : undefined,
  };
}
