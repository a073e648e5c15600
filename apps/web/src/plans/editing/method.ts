import type { Consent, Draft, planInput } from '@taintdeck/contract';
import { missingFromRolling, plainRolling, rollingRequest, type RollingForm } from './rolling-form';

export type PlanRequest = Omit<Draft<typeof planInput>, 'reason'>;

export const evacuations = ['none', 'together', 'rolling'] as const;
export const hourMs = 3_600_000;

/** How a plan is carried out, as the form holds it. Null is an empty field. */
export interface Method {
  /** For a NoExecute taint. `auto` until someone has chosen. */
  readonly strategy: 'auto' | 'direct' | 'drain';
  readonly evacuation: (typeof evacuations)[number];
  readonly consent: Consent;
  readonly rolling: RollingForm;
  readonly drainMinutes: number | null;
  readonly fenceFirst: boolean;
  readonly maxEvictions: number | null;
  readonly inWaves: boolean;
  readonly canary: number | null;
  readonly size: number | null;
  readonly pauseSeconds: number | null;
  /** Null starts it once it is applied. Empty while a time is half typed. */
  readonly startAt: string | null;
  /** `never`, `at`, or a number of hours. */
  readonly expiry: string;
  readonly until: string;
}

export const plainMethod: Method = {
  strategy: 'auto',
  evacuation: 'none',
  consent: { unownedPods: false, emptyDirData: false, doNotEvict: false },
  rolling: plainRolling,
  drainMinutes: 10,
  fenceFirst: false,
  maxEvictions: null,
  inWaves: false,
  canary: 1,
  size: null,
  pauseSeconds: 0,
  startAt: null,
  expiry: 'never',
  until: '',
};

/** The next full hour. */
export const hourAfter = (time: number): number => Math.ceil((time + 1) / hourMs) * hourMs;

/** A field that, left empty, would start the work or end it sooner than was meant. */
export function missingFrom({ startAt, evacuation, rolling }: Method): 'start' | 'hold' | 'window' | null {
  if (startAt === '') return 'start';
  return evacuation === 'rolling' ? missingFromRolling(rolling) : null;
}

/** A strategy chosen for a NoExecute taint does not outlast that taint in the form. */
export function methodRequest(method: Method, addsNoExecute: boolean): PlanRequest {
  const { strategy, evacuation, consent, drainMinutes, fenceFirst, canary, size, pauseSeconds } = method;
  const drainTimeoutSeconds = drainMinutes ? drainMinutes * 60 : undefined;
  const rolls = evacuation === 'rolling';
  const eviction: PlanRequest | false =
    evacuation === 'none'
      ? addsNoExecute && { strategy, drainTimeoutSeconds, fenceFirst: fenceFirst && strategy !== 'drain' }
      : { strategy: 'evacuate', drainTimeoutSeconds, consent };
  return {
    ...eviction,
    maxEvictions: method.maxEvictions ?? undefined,
    startAt: method.startAt ?? undefined,
    rolling: rolls ? rollingRequest(method.rolling) : undefined,
    waves:
      method.inWaves && !rolls
        ? { canary: canary ?? 0, size: size || undefined, pauseSeconds: pauseSeconds ?? 0 }
        : undefined,
  };
}

export function expiryOf({ expiry, until, evacuation, startAt }: Method, now: number): string | undefined {
  if (expiry === 'never' || evacuation === 'rolling') return undefined;
  if (expiry === 'at') return until;
  return new Date((startAt ? Date.parse(startAt) : now) + Number(expiry) * hourMs).toISOString();
}
