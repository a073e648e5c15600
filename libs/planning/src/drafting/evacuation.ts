import { compareText, parseTaintSpecs, refuse, taintsMissingFrom, zoneOf } from '@taintdeck/scheduling';
import { askedTaints } from '../intent/node-intent';
import { notBegun } from '../plan/maintenance';
import type { Method, Step } from '../plan/plan';
import { isTimeZone } from '../plan/window';
import type { DraftStep } from './draft';
import type { TaintRequest } from './draft-taints';

interface Request {
  readonly taints: readonly TaintRequest[];
  readonly tolerations: readonly unknown[];
  readonly nodeSelectors?: readonly unknown[];
  readonly expiresAt?: string;
}

/** Refuses a method that does not go with the edits, whatever the clusters hold. */
export function checkMethod({ strategy, consent, rolling, waves }: Method, request: Request): void {
  const sparing = request.taints.filter(({ keepTolerating }) => keepTolerating);
  if (sparing.some(({ cordon }) => strategy !== 'evacuate' || cordon !== undefined))
    refuse('keep_tolerating_needs_taint');
  if (rolling) {
    if (strategy !== 'evacuate') refuse('rolling_needs_evacuate');
    if ((rolling.holdSeconds === undefined) === (rolling.until === undefined))
      refuse('rolling_needs_one_hold');
    const others = {
      waves,
      expiresAt: request.expiresAt,
      tolerations: request.tolerations[0],
      nodeSelectors: request.nodeSelectors?.[0],
      keepTolerating: sparing[0],
    };
    for (const [field, value] of Object.entries(others)) if (value) refuse('rolling_excludes', { field });
    const timeZone = rolling.window?.timeZone;
    if (timeZone !== undefined && !isTimeZone(timeZone)) refuse('window_unknown_zone', { timeZone });
  }
  if (strategy !== 'evacuate') {
    if (Object.values(consent ?? {}).includes(true)) refuse('consent_needs_evacuate');
  } else if (request.taints.length === 0 || !request.taints.every(onlyCloses))
    refuse('evacuate_needs_closing');
}

function onlyCloses({ specs, changeEffects, cordon }: TaintRequest): boolean {
  const { add, remove } = parseTaintSpecs(specs);
  const adds = (wanted: string): boolean => add.some(({ effect }) => effect === wanted);
  return remove.length + changeEffects.length === 0 && !adds('NoExecute') && (cordon ?? adds('NoSchedule'));
}

/** One cluster's steps as the method needs them. Those of a rolling plan go zone by zone. */
export function forMethod(steps: readonly DraftStep[], { strategy, rolling }: Method): readonly DraftStep[] {
  if (strategy !== 'evacuate') return steps;
  const closing = steps.map(asClosing);
  if (!rolling) return closing;
  return closing
    .map((step) => ({ ...step, ...notBegun(zoneOf(step)) }))
    .sort(
      (a, b) =>
        compareText(a.maintenance.zone ?? '', b.maintenance.zone ?? '') ||
        compareText(a.subject.name, b.subject.name),
    );
}

/**
 * A node that is closed already still has its pods to move, and may be open again by its turn. So the step asks for
 * the whole edit, and finds out then how much of it is left to write.
 */
function asClosing(step: DraftStep): DraftStep {
  const { intent } = step;
  if (intent.type !== 'node') return step;

  const cordon = intent.cordon && { from: false, to: true };
  return {
    ...step,
    status: 'pending',
    intent: { ...intent, from: taintsMissingFrom(intent.from, askedTaints(intent)), cordon },
  };
}

/** Numbers the steps by the batches that were chosen for them, which come cluster by cluster. */
export function inBatches(
  steps: readonly Step[],
  batches: readonly { readonly clusterId: string; readonly nodes: readonly string[] }[],
): Step[] {
  const byNode = new Map(steps.map((step) => [`${step.clusterId} ${step.subject.name}`, step]));
  return batches
    .filter(({ nodes }) => nodes.length > 0)
    .flatMap(({ clusterId, nodes }, wave) =>
      nodes.flatMap((name) => byNode.get(`${clusterId} ${name}`) ?? []).map((step) => ({ ...step, wave })),
    )
    .map((step, position) => ({ ...step, position }));
}
