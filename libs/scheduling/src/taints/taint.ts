import type { Taint, Toleration } from '../model';

export const taintEffects = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;
export type TaintEffect = (typeof taintEffects)[number];

/** What a cordon amounts to, whether or not the node controller has added it yet. */
export const cordonTaint: Taint = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' };

export function isTaintEffect(effect: string): effect is TaintEffect {
  return (taintEffects as readonly string[]).includes(effect);
}

/** As kubectl writes it: `key=value:Effect`, or `key:Effect`. */
export function formatTaint(taint: Taint): string {
  return `${taint.key}${taint.value ? `=${taint.value}` : ''}:${taint.effect}`;
}

/** As `kubectl describe pod` writes it: `key=value:Effect op=Exists for 300s`. */
export function formatToleration(toleration: Toleration): string {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  return [
    `${key ?? ''}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`,
    operator && operator !== 'Equal' ? `op=${operator}` : '',
    tolerationSeconds === undefined ? '' : `for ${tolerationSeconds}s`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A node holds at most one taint for each key and effect. */
export function sameTaintIdentity(a: Taint, b: Taint): boolean {
  return a.key === b.key && a.effect === b.effect;
}

/** Order and `timeAdded` play no part. */
export function sameTaints(a: readonly Taint[], b: readonly Taint[]): boolean {
  return a === b || (a.length === b.length && taintsKey(a) === taintsKey(b));
}

export function taintsKey(taints: readonly Taint[]): string {
  return JSON.stringify(taints.map(formatTaint).sort());
}

export function taintsMissingFrom(taints: readonly Taint[], others: readonly Taint[]): Taint[] {
  const present = new Set(others.map(formatTaint));
  return taints.filter((taint) => !present.has(formatTaint(taint)));
}

/** Those that were removed, and then those that were added. */
export function taintsDiffering(before: readonly Taint[], after: readonly Taint[]): Taint[] {
  return [...taintsMissingFrom(before, after), ...taintsMissingFrom(after, before)];
}

/** Everything but the seconds. An empty operator and `Equal` differ, as they do for the API server. */
export function sameTolerationIdentity(a: Toleration, b: Toleration): boolean {
  return (
    (a.key ?? '') === (b.key ?? '') &&
    (a.operator ?? '') === (b.operator ?? '') &&
    (a.value ?? '') === (b.value ?? '') &&
    (a.effect ?? '') === (b.effect ?? '')
  );
}

export function sameToleration(a: Toleration, b: Toleration): boolean {
  return sameTolerationIdentity(a, b) && a.tolerationSeconds === b.tolerationSeconds;
}

/** Order matters, because the first match decides when a pod is evicted. */
export function sameTolerations(a: readonly Toleration[], b: readonly Toleration[]): boolean {
  return a.length === b.length && a.every((toleration, index) => sameToleration(toleration, b[index] ?? {}));
}

/** Counts duplicates, which Kubernetes allows. */
export function tolerationsMissingFrom(
  entries: readonly Toleration[],
  others: readonly Toleration[],
): Toleration[] {
  const unmatched = [...others];
  return entries.filter((entry) => {
    const at = unmatched.findIndex((other) => sameToleration(entry, other));
    if (at >= 0) unmatched.splice(at, 1);
    return at < 0;
  });
}
