import type { Subject } from './model';

export function subjectOf(object: { kind: string; namespace?: string | null; name: string }): Subject {
  return { kind: object.kind, namespace: object.namespace ?? null, name: object.name };
}

/** `Kind/namespace/name`, with an empty namespace for a node. */
export function subjectKey(subject: Subject): string {
  return `${subject.kind}/${subject.namespace ?? ''}/${subject.name}`;
}

/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function byName(a: { name: string }, b: { name: string }): number {
  return compareText(a.name, b.name);
}

export function bySubject(a: Subject, b: Subject): number {
  return compareText(a.namespace ?? '', b.namespace ?? '') || byName(a, b) || compareText(a.kind, b.kind);
}
