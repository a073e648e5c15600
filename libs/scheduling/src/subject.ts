import type { Subject } from './model';

export function subjectOf(object: { kind: string; namespace?: string | null; name: string }): Subject {
  return { kind: object.kind, namespace: object.namespace ?? null, name: object.name };
}

/** `Kind/namespace/name`, with an empty namespace for a node. */
export function subjectKey(subject: Subject): string {
  return `${subject.kind}/${subject.namespace ?? ''}/${subject.name}`;
}

/**
 * The order of names: by code unit, so that it is the same in every locale, except that of two runs of digits
 * the shorter comes first. So pool-2 is before pool-10, and only equal texts tie.
 */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  let at = 0;
  while (a.charCodeAt(at) === b.charCodeAt(at)) at++;
  const inNumber = isDigitAt(a, at - 1) || (isDigitAt(a, at) && isDigitAt(b, at));
  return (inNumber && Math.sign(endOfDigits(a, at) - endOfDigits(b, at))) || compareCodeUnits(a, b);
}

/** For an order that Kubernetes or a stored digest has fixed. */
export function compareCodeUnits(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function isDigitAt(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return code >= 48 && code <= 57;
}

function endOfDigits(text: string, from: number): number {
  let at = from;
  while (isDigitAt(text, at)) at++;
  return at;
}

export function distinctNames(names: readonly string[]): string[] {
  return [...new Set(names)].sort(compareText);
}

export function byName(a: { name: string }, b: { name: string }): number {
  return compareText(a.name, b.name);
}

export function bySubject(a: Subject, b: Subject): number {
  return compareText(a.namespace ?? '', b.namespace ?? '') || byName(a, b) || compareText(a.kind, b.kind);
}
