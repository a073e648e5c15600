import { defaultClusterSettings, type Taint, type Toleration } from '../model';
import { type MatchSettings, tolerates } from './match';

export interface Eviction {
  /** From when the controller first sees the pod with the taints: 0 is at once, null is never. */
  readonly afterSeconds: number | null;
  /** The NoExecute taint that sets the delay. */
  readonly taint: Taint | null;
  /** The first toleration that matches that taint, and its place in the list; null when none does. */
  readonly toleration: Toleration | null;
  readonly index: number | null;
  /** The seconds are too many for the controller's clock, so the delay is not the one written. */
  readonly overflowed: boolean;
}

const never: Eviction = { afterSeconds: null, taint: null, toleration: null, index: null, overflowed: false };

/** The controller counts nanoseconds in an int64. */
const mostSeconds = 9_223_372_036;

/** When the taint eviction controller deletes a pod that has no timer running yet. */
export function evictionOf(
  taints: readonly Taint[],
  tolerations: readonly Toleration[],
  settings: MatchSettings = defaultClusterSettings,
): Eviction {
  let soonest = never;
  let least = Infinity;
  for (const taint of taints) {
    if (taint.effect !== 'NoExecute') continue;
    const index = tolerations.findIndex((each) => tolerates(each, taint, settings));
    const toleration = tolerations[index];
    if (!toleration) return { ...never, afterSeconds: 0, taint };
    const seconds = toleration.tolerationSeconds ?? Infinity;
    if (seconds >= least) continue;
    least = seconds;
    soonest = { afterSeconds: delayOf(seconds), taint, toleration, index, overflowed: seconds > mostSeconds };
  }
  return soonest;
}

function delayOf(seconds: number): number | null {
  if (seconds <= mostSeconds) return Math.max(0, seconds);
  // JSON has already rounded a number this large. In practice it is the largest int64, which means never.
  if (!Number.isSafeInteger(seconds)) return null;
  const nanoseconds = BigInt.asIntN(64, BigInt(seconds) * 1_000_000_000n);
  return nanoseconds < 0n ? null : Math.round(Number(nanoseconds) / 1e9);
}
