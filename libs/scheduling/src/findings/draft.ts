import type { TolerationEdit } from '../impact/impact-model';
import { applyTolerationEdit } from '../impact/toleration-edit';
import type { Reason, Taint, Workload } from '../model';
import { knownTaint } from '../platforms/known-taints';
import { reason } from '../reason';
import { subjectOf } from '../subject';
import { formatTaint } from '../taints/taint';
import { validatePodTolerationUpdate } from '../taints/validate';
import { finding, type Finding, type FindingRule, type Fix } from './finding';

/** A finding that holds for every workload of a class, and so has no subject yet. */
export interface Draft extends Pick<
  Finding,
  'rule' | 'reason' | 'consequence' | 'remedy' | 'keys' | 'causes'
> {
  readonly edit?: TolerationEdit;
}

/** The three sentences of a finding share a stem and their parameters. `variant` rewords the first. */
export function sentences(
  stem: string,
  params: Reason['params'],
  variant?: string,
): Pick<Finding, 'reason' | 'consequence' | 'remedy'> {
  return {
    reason: reason(variant ? `finding_${stem}_${variant}` : `finding_${stem}`, params),
    consequence: reason(`finding_${stem}_consequence`, params),
    remedy: reason(`finding_${stem}_remedy`, params),
  };
}

export function keysOf(items: readonly { readonly key?: string }[]): string[] {
  return [...new Set(items.flatMap(({ key }) => (key ? [key] : [])))].sort();
}

export function taintTexts(taints: readonly Taint[]): string[] {
  return [...new Set(taints.map(formatTaint))].sort();
}

export function listTaints(taints: readonly Taint[]): string {
  return taintTexts(taints).join(', ');
}

/** A reason as one of a finding's `causes`: its words, without its figures. */
export function causeOf({ code, params }: Reason): string {
  const words = Object.values(params).filter((value) => typeof value === 'string' && !/^\d/.test(value));
  return [code, ...words].join(' ');
}

/** A NoSchedule or NoExecute taint that people put on a node to keep it for certain workloads. */
export function reserves(taint: Taint): boolean {
  const known = knownTaint(taint);
  const hard = taint.effect === 'NoSchedule' || taint.effect === 'NoExecute';
  return hard && !known?.transient && known?.edit !== 'no';
}

export function findingOn(
  workload: Workload,
  { rule, reason, consequence, remedy, keys, causes, edit }: Draft,
): Finding {
  const fix = edit ? fixOf(workload, edit) : null;
  return finding(rule, { subject: subjectOf(workload), reason, consequence, remedy, keys, causes, fix });
}

export function draft(rule: FindingRule, details: Omit<Draft, 'rule'>): Draft {
  return { rule, ...details };
}

/** No plan is prepared that the API server would refuse. */
function fixOf(workload: Workload, edit: TolerationEdit): Fix | null {
  const { controller, kind, mirror, spec } = workload;
  if (controller?.standIn) return null;
  const editable = controller
    ? controller.kind !== 'Job' || (controller.paused && !controller.job?.started)
    : kind === 'Pod' &&
      !mirror &&
      validatePodTolerationUpdate(spec.tolerations, applyTolerationEdit(spec.tolerations, edit)).length === 0;
  return editable ? { tolerations: { subject: subjectOf(controller ?? workload), ...edit } } : null;
}
