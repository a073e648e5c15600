import type { Subject } from '@taintdeck/scheduling';

export interface WorkloadName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** A workload as one query parameter. Kubernetes allows no slash in any of its parts. */
export const workloadKey = ({ kind, namespace, name }: Subject): string =>
  `${kind}/${namespace ?? ''}/${name}`;

export function workloadOfKey(key: string): WorkloadName | null {
  const [kind, namespace, ...rest] = key.split('/');
  const name = rest.join('/');
  return kind && namespace && name ? { kind, namespace, name } : null;
}
