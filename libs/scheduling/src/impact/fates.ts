import { type ClusterState, type ControllerRecord, recordKinds, type Workload } from '../model';
import { passesFence } from '../placement/judge';
import { classOf } from '../placement/workload-classes';
import { isFinished } from '../state/fold-workload';
import type { Deletion } from './deletions';
import type { PodFate } from './impact-model';
import type { Openings } from './openings';
import { makerOf } from './replacement';
import type { Transition } from './transition';

export interface Casualty extends Deletion {
  readonly workload: Workload;
  /** Whose template its replacement comes from, after the edit. */
  readonly maker: Workload;
  readonly fate: PodFate;
}

export function casualtiesOf(
  transition: Transition,
  deletions: readonly Deletion[],
  openings: Openings,
): Casualty[] {
  const { before, after } = transition;
  const failing = failingJobs(before, deletions);

  const fateOf = ({ pod, node }: Deletion, maker: Workload): PodFate => {
    if (pod.mirror) return 'mirror';
    if (isFinished(pod)) return 'finished';
    if (!pod.owner) return 'lost';
    if (pod.owner.kind === 'DaemonSet') {
      return passesFence(classOf(after, maker), transition.nodeAfter(node)) ? 'replaced' : 'not-replaced';
    }
    const job = pod.owner.kind === 'Job' ? before.controllerOf(pod) : undefined;
    if (job && failing.has(job)) return 'job-fails';
    if (maker.idle) return 'not-replaced';
    if (openings.of(maker).length === 0) return 'no-node';
    return replacingKinds.has(pod.owner.kind) ? 'replaced' : 'up-to-owner';
  };

  return deletions.map((deletion) => {
    const { pod, node, afterSeconds, cause, taint } = deletion;
    const workload = before.workloadOf(pod);
    const maker = makerOf(after, pod, transition.workloadAfter(workload));
    return { pod, node, afterSeconds, cause, taint, workload, maker, fate: fateOf(deletion, maker) };
  });
}

/** Whether the scheduler will have to find a node for a new pod. */
export function needsNode({ pod, fate }: Casualty): boolean {
  const wanted = fate === 'replaced' || fate === 'up-to-owner' || fate === 'no-node';
  return wanted && pod.owner?.kind !== 'DaemonSet';
}

const replacingKinds = new Set<string>([
  ...recordKinds.filter((kind) => kind !== 'Pod'),
  'ReplicationController',
]);

/** A Job counts each deleted pod as a failure, unless its failure policy ignores disruptions. */
function failingJobs(state: ClusterState, deletions: readonly Deletion[]): Set<ControllerRecord> {
  const failures = new Map<ControllerRecord, number>();
  for (const { pod } of deletions) {
    const job = pod.owner?.kind === 'Job' && !isFinished(pod) ? state.controllerOf(pod) : undefined;
    if (job) failures.set(job, (failures.get(job) ?? 0) + 1);
  }
  return new Set(
    [...failures]
      .filter(([{ job }, count]) => job && !job.ignoresDisruption && count > job.retriesLeft)
      .map(([controller]) => controller),
  );
}
