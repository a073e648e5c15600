import type { Draft, planInput } from '@taintdeck/contract';

export type PlanRequest = Omit<Draft<typeof planInput>, 'reason'>;

/** How a plan is carried out, as the form holds it. Null is an empty field. */
export interface Method {
  /** `auto` until someone has chosen. */
  readonly strategy: NonNullable<PlanRequest['strategy']>;
  readonly drainMinutes: number | null;
  readonly fenceFirst: boolean;
  readonly maxEvictions: number | null;
  readonly inWaves: boolean;
  readonly canary: number | null;
  readonly size: number | null;
  readonly pauseSeconds: number | null;
  /** `never`, `at`, or a number of hours. */
  readonly expiry: string;
  readonly until: string;
}

export const plainMethod: Method = {
  strategy: 'auto',
  drainMinutes: 10,
  fenceFirst: false,
  maxEvictions: null,
  inWaves: false,
  canary: 1,
  size: null,
  pauseSeconds: 0,
  expiry: 'never',
  until: '',
};

/** A strategy chosen for a NoExecute taint does not outlast that taint in the form. */
export function methodRequest(method: Method, addsNoExecute: boolean): PlanRequest {
  const { strategy, drainMinutes, fenceFirst, maxEvictions, inWaves, canary, size, pauseSeconds } = method;
  const eviction: PlanRequest = {
    strategy,
    drainTimeoutSeconds: drainMinutes ? drainMinutes * 60 : undefined,
    fenceFirst: fenceFirst && strategy !== 'drain',
  };
  return {
    ...(addsNoExecute && eviction),
    maxEvictions: maxEvictions ?? undefined,
    waves: inWaves
      ? { canary: canary ?? 0, size: size || undefined, pauseSeconds: pauseSeconds ?? 0 }
      : undefined,
  };
}

export function expiryOf({ expiry, until }: Method, now: number): string | undefined {
  if (expiry === 'never') return undefined;
  return expiry === 'at' ? until : new Date(now + Number(expiry) * 3_600_000).toISOString();
}
