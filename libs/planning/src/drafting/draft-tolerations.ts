import {
  applyTolerationEdit,
  InvalidInput,
  refuse,
  tolerationsMissingFrom,
  validateTolerations,
  type ClusterState,
  type Toleration,
  type WorkloadName,
} from '@taintdeck/scheduling';
import type { WorkloadIntent } from '../fields/intent';

type List = readonly Toleration[];

export interface TolerationRequest extends WorkloadName {
  readonly add?: List;
  readonly remove?: List;
  readonly set?: List;
  readonly base?: List;
}

/** Refuses what is wrong whatever the cluster holds. */
export function checkTolerationRequest({ add = [], remove = [], set, base }: TolerationRequest): void {
  if ((set !== undefined) === add.length + remove.length > 0 || (base && !set))
    refuse('plan_needs_one_toleration_form');
}

export function intentAfter(intent: WorkloadIntent, request: TolerationRequest): WorkloadIntent {
  const [add = [], remove = [], set, base] = [request.add, request.remove, request.set, request.base].map(
    (list) => list?.map(asStored),
  );
  const to = applyTolerationEdit(intent.to, set ? { set, base } : { add, remove });
  return { ...intent, to, named: [...intent.named, ...add, ...remove] };
}

/** Only new entries are checked: what the API server holds, it has accepted. */
export function checkAdditions({ from, to }: WorkloadIntent, { settings }: ClusterState): void {
  const added = tolerationsMissingFrom(to, from);
  const [problem] = validateTolerations(added, settings);
  if (problem) throw new InvalidInput(problem.reason);
  // JSON has rounded such a number on its way here, so what was meant is not known.
  if (added.some(({ tolerationSeconds = 0 }) => !Number.isSafeInteger(tolerationSeconds)))
    refuse('toleration_seconds_too_large', { most: String(Number.MAX_SAFE_INTEGER) });
}

/** The API server leaves out empty text. */
function asStored(toleration: Toleration): Toleration {
  return Object.fromEntries(Object.entries(toleration).filter(([, value]) => value !== ''));
}
