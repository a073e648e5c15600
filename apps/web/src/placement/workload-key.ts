export interface WorkloadName {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

/** Reads a `subjectKey` from the address. Kubernetes allows no slash in any of its parts. */
export function workloadOfKey(key: string): WorkloadName | null {
  const [kind, namespace, ...rest] = key.split('/');
  const name = rest.join('/');
  return kind && namespace && name ? { kind, namespace, name } : null;
}
