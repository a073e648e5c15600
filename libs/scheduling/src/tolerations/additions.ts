import type { PlacementSpec, RuntimeClassRecord, Toleration } from '../model';
import { sameToleration, sameTolerationIdentity } from '../taints/taint';

export type TolerationOrigin = 'declared' | 'daemonset-controller' | 'admission' | 'runtime-class';

export interface EffectiveToleration {
  readonly toleration: Toleration;
  readonly origin: TolerationOrigin;
  /** Its place in the pod's list, from 0. */
  readonly index: number;
}

type Sourced = Omit<EffectiveToleration, 'index'>;

function forCondition(name: string, effect: string): Toleration {
  return { key: `node.kubernetes.io/${name}`, operator: 'Exists', effect };
}

const nodeFailures = ['not-ready', 'unreachable'].map((name) => forCondition(name, 'NoExecute'));
const daemonAdditions = [
  ...nodeFailures,
  ...['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'].map((name) =>
    forCondition(name, 'NoSchedule'),
  ),
];
const hostNetworkAdditions = [...daemonAdditions, forCondition('network-unavailable', 'NoSchedule')];

export const admissionDefaults: readonly Toleration[] = nodeFailures.map((toleration) => ({
  ...toleration,
  tolerationSeconds: 300,
}));

export function daemonSetAdditions({ hostNetwork }: PlacementSpec): readonly Toleration[] {
  return hostNetwork ? hostNetworkAdditions : daemonAdditions;
}

/** What the DaemonSet controller decides by: the template and its own additions, before admission. */
export function daemonSetTolerations(template: PlacementSpec): Toleration[] {
  return withDaemonSetAdditions(template).map(({ toleration }) => toleration);
}

/** What admission adds beyond its two defaults, in the order in which that happens. */
export interface Additions {
  /** PodTolerationRestriction merges these in. */
  readonly restriction?: readonly Toleration[];
  /** ExtendedResourceToleration appends these. */
  readonly devices?: readonly Toleration[];
  readonly runtimeClass: RuntimeClassRecord | undefined;
  /** Webhooks and Kueue append these. */
  readonly later?: readonly Toleration[];
}

/** The list that a pod made from this template is stored with. */
export function tolerationsFromTemplate(
  template: PlacementSpec,
  daemon: boolean,
  { restriction = [], devices = [], runtimeClass, later = [] }: Additions,
): EffectiveToleration[] {
  let list = daemon ? withDaemonSetAdditions(template) : sourced(template.tolerations, 'declared');
  const defaults = admissionDefaults.filter(
    (fallback) => !list.some(({ toleration }) => suppressesDefault(toleration, fallback)),
  );
  list = appended(list, defaults);
  if (restriction.length > 0) list = withoutCovered([...list, ...sourced(restriction, 'admission')]);
  list = appended(list, devices);
  if (runtimeClass && merges(runtimeClass))
    list = withoutCovered([...list, ...sourced(runtimeClass.tolerations, 'runtime-class')]);
  return appended(list, later).map(({ toleration, origin }, index) => ({ toleration, origin, index }));
}

/** Plugins and webhooks append to a list that has the defaults already, and a template's entries precede those. */
export function tolerationsAfterDefaults(tolerations: readonly Toleration[]): readonly Toleration[] {
  const first = tolerations.findIndex((each) =>
    admissionDefaults.some((other) => sameToleration(other, each)),
  );
  return first === -1 ? [] : tolerations.slice(first + 1);
}

function appended(list: readonly Sourced[], additions: readonly Toleration[]): Sourced[] {
  const all = [...list];
  for (const toleration of additions) {
    if (!all.some((other) => sameTolerationIdentity(other.toleration, toleration)))
      all.push({ toleration, origin: 'admission' });
  }
  return all;
}

/** Admission looks at neither operator nor value, so a toleration that matches nothing still suppresses. */
export function suppressesDefault({ key, effect }: Toleration, fallback: Toleration): boolean {
  return (!key || key === fallback.key) && (!effect || effect === 'NoExecute');
}

function sourced(tolerations: readonly Toleration[], origin: TolerationOrigin): Sourced[] {
  return tolerations.map((toleration) => ({ toleration, origin }));
}

function withDaemonSetAdditions(template: PlacementSpec): Sourced[] {
  const additions = daemonSetAdditions(template);
  const kept = template.tolerations.map((toleration): Sourced => {
    const replacement = additions.find((addition) => sameTolerationIdentity(addition, toleration));
    return replacement && !sameToleration(replacement, toleration)
      ? { toleration: replacement, origin: 'daemonset-controller' }
      : { toleration, origin: 'declared' };
  });
  const missing = additions.filter(
    (addition) => !template.tolerations.some((toleration) => sameTolerationIdentity(addition, toleration)),
  );
  return [...kept, ...sourced(missing, 'daemonset-controller')];
}

function merges({ hasScheduling, tolerations, nodeSelector }: RuntimeClassRecord): boolean {
  return hasScheduling === true || tolerations.length > 0 || Object.keys(nodeSelector).length > 0;
}

/** A merge drops every entry that another covers, the pod's own included. */
function withoutCovered(all: readonly Sourced[]): Sourced[] {
  const kept: Sourced[] = [];
  all.forEach((entry, index) => {
    const { toleration } = entry;
    const covered =
      kept.some((earlier) => covers(earlier.toleration, toleration)) ||
      all
        .slice(index + 1)
        .some(
          (later) => !sameToleration(later.toleration, toleration) && covers(later.toleration, toleration),
        );
    if (!covered) kept.push(entry);
  });
  return kept;
}

export function covers(wide: Toleration, narrow: Toleration): boolean {
  if (sameToleration(wide, narrow)) return true;
  const anyValue = wide.operator === 'Exists';
  const key = (wide.key ?? '') === (narrow.key ?? '') || (!wide.key && anyValue);
  const effect = !wide.effect || wide.effect === narrow.effect;
  const time =
    wide.effect !== 'NoExecute' ||
    (wide.tolerationSeconds ?? Infinity) >= (narrow.tolerationSeconds ?? Infinity);
  const sameValue =
    (wide.operator || 'Equal') === 'Equal' &&
    narrow.operator === 'Equal' &&
    (wide.value ?? '') === (narrow.value ?? '');
  return key && effect && time && (anyValue || sameValue);
}
