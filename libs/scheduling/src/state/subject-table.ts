/** Values by kind, namespace and name. Nested maps spare a key string for each of 150,000 pods. */
export class SubjectTable<T> {
  private readonly kinds = new Map<string, Map<string | null, Map<string, T>>>();

  get(kind: string, namespace: string | null, name: string): T | undefined {
    return this.kinds.get(kind)?.get(namespace)?.get(name);
  }

  set(kind: string, namespace: string | null, name: string, value: T): void {
    let namespaces = this.kinds.get(kind);
    if (!namespaces) this.kinds.set(kind, (namespaces = new Map<string | null, Map<string, T>>()));
    let names = namespaces.get(namespace);
    if (!names) namespaces.set(namespace, (names = new Map<string, T>()));
    names.set(name, value);
  }

  delete(kind: string, namespace: string | null, name: string): void {
    const namespaces = this.kinds.get(kind);
    const names = namespaces?.get(namespace);
    if (names?.delete(name) && names.size === 0) namespaces?.delete(namespace);
  }

  *ofKind(kind: string): Iterable<T> {
    for (const names of this.kinds.get(kind)?.values() ?? []) yield* names.values();
  }

  sizesOf(kind: string): [namespace: string, size: number][] {
    return [...(this.kinds.get(kind) ?? [])].map(([namespace, names]) => [namespace ?? '', names.size]);
  }

  inNamespace(kind: string, namespace: string): Iterable<T> {
    return this.kinds.get(kind)?.get(namespace)?.values() ?? [];
  }
}
