import type { Admission, NamespaceRules, Resources, Toleration } from '../model';

export const memoryPressureToleration: Toleration = {
  key: 'node.kubernetes.io/memory-pressure',
  operator: 'Exists',
  effect: 'NoSchedule',
};

export const noNamespaceRules: NamespaceRules = {
  nodeSelector: {},
  defaultTolerations: [],
  allowedTolerations: [],
};

export function isExtendedResource(name: string): boolean {
  return name.includes('/') && !name.includes('kubernetes.io/') && !name.startsWith('requests.');
}

/** What ExtendedResourceToleration adds, even for an amount of zero. */
export function deviceTolerations(requests: Resources): Toleration[] {
  return Object.keys(requests)
    .filter(isExtendedResource)
    .sort()
    .map((key) => ({ key, operator: 'Exists', effect: 'NoSchedule' }));
}

export function isBestEffort({ cpu, memory }: Resources): boolean {
  return !cpu && !memory;
}

/** What PodTolerationRestriction merges into a new pod's list. */
export function restrictionTolerations(
  { plugins, namespaces }: Admission,
  namespace: string,
  requests: Resources,
): readonly Toleration[] {
  if (!plugins.PodTolerationRestriction.on) return [];
  const defaults = namespaces.get(namespace)?.defaultTolerations ?? [];
  return isBestEffort(requests) ? defaults : [...defaults, memoryPressureToleration];
}
