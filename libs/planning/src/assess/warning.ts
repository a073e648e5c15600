import { reason, type Reason, type Subject } from '@taintdeck/scheduling';

export interface Warning {
  readonly severity: 'error' | 'warning' | 'info';
  readonly subject: Subject | null;
  readonly count: number;
  readonly taint: string | null;
  readonly reason: Reason;
}

const severities: readonly Warning['severity'][] = ['error', 'warning', 'info'];

export function warning(
  severity: Warning['severity'],
  subject: Subject | null,
  cause: Reason | string,
  taint: string | null = null,
): Warning {
  return { severity, subject, count: 1, taint, reason: typeof cause === 'string' ? reason(cause) : cause };
}

/** One line for all the nodes that share a warning. Workloads stay apart, since they are hidden one by one. */
export function folded(warnings: readonly Warning[]): Warning[] {
  const groups = new Map<string, Warning>();
  for (const one of warnings) {
    const key = JSON.stringify([one.severity, one.taint, one.reason, one.subject?.namespace && one.subject]);
    const first = groups.get(key);
    groups.set(key, first ? { ...first, count: first.count + one.count } : one);
  }
  return [...groups.values()].sort(bySeverity);
}

export function bySeverity(a: Warning, b: Warning): number {
  return severities.indexOf(a.severity) - severities.indexOf(b.severity);
}
