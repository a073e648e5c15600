import type { NodeRecord, Taint, Toleration, Workload } from '../model';
import { passesTaintsAndCordon } from '../placement/evaluate-placement';
import type { Profile } from '../placement/profile';
import { evictionOf } from '../tolerations/eviction';

export interface Loop {
  readonly taint: Taint;
  readonly afterSeconds: number;
  /** Null when a preset nodeName, and no toleration, lets the pod in. */
  readonly toleration: Toleration | null;
}

/** Only an owner makes a deleted pod again. */
export function canLoop(workload: Workload): boolean {
  return !workload.idle && workload.kind !== 'Pod';
}

/** Whether a new pod gets onto the node, only to be deleted for one of `evicting`. Selectors play no part. */
export function loopOn(profile: Profile, node: NodeRecord, evicting: readonly Taint[]): Loop | undefined {
  const { afterSeconds, taint, toleration } = evictionOf(evicting, profile.tolerations, profile.settings);
  if (afterSeconds === null || !taint) return undefined;
  const getsIn = profile.placedBy === 'node-name' || passesTaintsAndCordon(profile, node);
  return getsIn ? { taint, afterSeconds, toleration } : undefined;
}
