import { kept } from '../kept';
import { matchesLabelSelector } from '../labels/match-labels';
import type { Labels, PlacementSpec, PodRecord, Toleration } from '../model';
import { sameToleration } from '../taints/taint';
import { tolerationsAfterDefaults } from '../tolerations/additions';
import { tolerates } from '../tolerations/match';
import { deviceTolerations, isBestEffort, memoryPressureToleration } from './plugins';

/** Plugins whose work shows in a pod's tolerations. */
type Plugin = 'ExtendedResourceToleration' | 'PodTolerationRestriction';
type Sign = `${Plugin} ${'on' | 'off'}`;

const signsBySpec = new WeakMap<PlacementSpec, readonly Sign[]>();

/** What the stored pods show of admission, counted as they come and go. */
export class PodEvidence {
  private readonly signs = new Map<Sign, number>();
  private readonly selectors = new Map<string, Map<Labels, number>>();

  count(pod: PodRecord, amount: 1 | -1): void {
    if (!pod.admitted || pod.mirror || pod.owner?.kind === 'DaemonSet' || pod.details?.edited) return;
    for (const sign of kept(signsBySpec, pod.spec, () => signsOf(pod.spec))) add(this.signs, sign, amount);
    const selectors = kept(this.selectors, pod.namespace, () => new Map<Labels, number>());
    add(selectors, pod.spec.nodeSelector, amount);
    if (selectors.size === 0) this.selectors.delete(pod.namespace);
  }

  /** A webhook can give some pods what a plugin would, so one pod that lacks it outweighs them. */
  shows(plugin: Plugin): boolean | undefined {
    if (this.signs.has(`${plugin} off`)) return false;
    return this.signs.has(`${plugin} on`) ? true : undefined;
  }

  /** Whether some pod of the namespace lacks part of this node selector. */
  someLack(namespace: string, matchLabels: Labels): boolean {
    const selectors = this.selectors.get(namespace)?.keys() ?? [];
    return [...selectors].some((own) => !matchesLabelSelector({ matchLabels }, own));
  }
}

function add<Key>(counts: Map<Key, number>, key: Key, amount: number): void {
  const count = (counts.get(key) ?? 0) + amount;
  if (count === 0) counts.delete(key);
  else counts.set(key, count);
}

function signsOf({ requests, tolerations }: PlacementSpec): Sign[] {
  const appended = tolerationsAfterDefaults(tolerations);
  const signOf = (plugin: Plugin, expected: Toleration): Sign[] => {
    if (appended.some((each) => sameToleration(each, expected))) return [`${plugin} on`];
    const taint = { key: expected.key ?? '', effect: 'NoSchedule' };
    return tolerations.some((each) => tolerates(each, taint)) ? [] : [`${plugin} off`];
  };
  return [
    ...deviceTolerations(requests).flatMap((each) => signOf('ExtendedResourceToleration', each)),
    ...(isBestEffort(requests) ? [] : signOf('PodTolerationRestriction', memoryPressureToleration)),
  ];
}
