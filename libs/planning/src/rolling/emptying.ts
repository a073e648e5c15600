import {
  evacueesOf,
  groupBy,
  readyAmong,
  reason,
  subjectKey,
  type ClusterState,
  type Evacuee,
  type PodRecord,
  type Reason,
} from '@taintdeck/scheduling';
import { missingConsent } from '../assess/consent';
import { editOf, type PlannedEdit } from '../assess/edit-of';
import type { PasserBy } from '../assess/passers-by';
import { takesQuorum } from '../assess/quorum';
import type { Wait } from '../plan/maintenance';

/** By node: those of its first pods whose replacements can come back. Later ones of their like are left alone. */
export type EvictOnce = Readonly<Record<string, readonly string[]>>;

export interface Evictions {
  readonly evictOnce: EvictOnce;
  /** The pods that have been evicted, which the state may not show yet. */
  readonly gone: ReadonlySet<string>;
  /** The API server's last refusal, by workload. */
  readonly refusals: ReadonlyMap<string, Reason>;
}

/** What a rolling plan keeps to at each eviction, wherever the scheduler has put the pods meanwhile. */
export interface Limits {
  /** The groups whose outage was confirmed. */
  readonly mayGoDown: ReadonlySet<string>;
  readonly isPassing: PasserBy;
  readonly mostEvictions: number;
  readonly evicted: number;
  /** Another run is evicting this pod, which the state may not show yet. */
  isTakenElsewhere(uid: string): boolean;
}

export interface Emptying {
  readonly evictOnce: EvictOnce;
  /** The pods that have yet to be evicted. */
  readonly left: readonly Evacuee[];
  /** Those of them that may be now. The others would be refused alike, so a workload that was refused sends one. */
  readonly due: readonly Evacuee[];
  /** By node, the gravest first. A node that has none is empty. */
  readonly waits: ReadonlyMap<string, readonly Wait[]>;
}

const gravity = [
  'wait_refused',
  'wait_last_ready',
  'wait_quorum',
  'wait_finishing',
  'wait_terminating',
  'wait_evicting',
];

export function emptyingOf(
  state: ClusterState,
  { steps, method }: PlannedEdit,
  { evictOnce: known, gone, refusals }: Evictions,
  limits?: Limits,
): Emptying {
  const podsOn = groupBy(evacueesOf(state, editOf(state, steps, method)), ({ node }) => node);
  const evictOnce = { ...known };
  for (const { uid, subject } of steps)
    evictOnce[uid] ??= (podsOn.get(subject.name) ?? []).filter((pod) => pod.comesBack).map((pod) => pod.uid);

  const [left, fresh, retried] = [[] as Evacuee[], new Map<string, Evacuee>(), new Map<string, Evacuee>()];
  const going = new Set<string>();
  const stays = ({ uid }: PodRecord): boolean =>
    !gone.has(uid) && !going.has(uid) && !limits?.isTakenElsewhere(uid);
  const waitFor = (evacuee: Evacuee): Wait => {
    const { namespace, pod, uid, group, record, workload } = evacuee;
    const wait = (code: string): Wait => ({
      reason: reason(code, { namespace, pod }),
      namespace,
      patience: 'limited',
    });
    if (record.terminating || gone.has(uid)) return wait('wait_terminating');
    if (limits?.isPassing(record, group)) return wait('wait_finishing');
    left.push(evacuee);
    const unconsented = missingConsent(evacuee, method);
    if (unconsented) return { reason: unconsented, namespace, patience: 'none' };
    const needed = limits && !limits.mayGoDown.has(group) && whyNeeded(state, record, stays);
    if (needed) return wait(needed);
    if (limits && limits.evicted >= limits.mostEvictions)
      return { reason: reason('wait_evictions_spent', { most: limits.mostEvictions }), patience: 'none' };
    const cause = refusals.get(subjectKey(workload));
    const [queue, key] = cause ? [retried, subjectKey(workload)] : [fresh, uid];
    if (!queue.has(key)) {
      queue.set(key, evacuee);
      going.add(uid);
    }
    return cause ? { ...wait('wait_refused'), cause } : wait('wait_evicting');
  };

  const waits = new Map(
    steps.map(({ uid, subject: { name } }) => {
      const pods = (podsOn.get(name) ?? []).filter(
        (pod) => !pod.comesBack || evictOnce[uid]?.includes(pod.uid),
      );
      const rank = (wait: Wait): number => gravity.indexOf(wait.reason.code);
      return [name, pods.map(waitFor).sort((a, b) => rank(a) - rank(b))];
    }),
  );
  const due = [...fresh.values(), ...retried.values()];
  return { evictOnce, left, waits, due: limits ? due.slice(0, limits.mostEvictions - limits.evicted) : due };
}

/** The code of the wait, if its workload cannot spare this pod. */
function whyNeeded(state: ClusterState, pod: PodRecord, stays: (other: PodRecord) => boolean): string | null {
  if (!pod.ready) return null;
  const workload = state.workloadOf(pod);
  const others = readyAmong(state.podsOf(workload)).filter((other) => other.uid !== pod.uid && stays(other));
  if (others.length === 0) return 'wait_last_ready';
  return takesQuorum(state, pod, others.length) ? 'wait_quorum' : null;
}
