import { groupBy } from '../group-by';
import type { ClusterState, PodRecord } from '../model';
import { repelsWidely } from '../pod-facts';
import { subjectKey } from '../subject';

/** Where each pod goes. Null for one that ceases to exist. */
export type Moves = ReadonlyMap<PodRecord, string | null>;

type Lists = Map<string, readonly PodRecord[]>;

/** A cluster whose pods a simulation moves, round after round. A list that no move touches keeps its identity. */
export class MovedPods {
  private onNode: Lists = new Map();
  private inNamespace: Lists = new Map();
  private ofWorkload: Lists = new Map();
  state: ClusterState;

  constructor(private readonly base: ClusterState) {
    this.state = base;
  }

  move(moves: Moves): void {
    const { base, state } = this;
    const successors = new Map(
      [...moves].map(([pod, nodeName]) => [pod, nodeName === null ? [] : [{ ...pod, nodeName }]] as const),
    );
    const moved = (pods: readonly PodRecord[]): PodRecord[] =>
      pods.flatMap((pod) => successors.get(pod) ?? pod);
    const pods = [...moves.keys()];

    const onNode = (this.onNode = new Map(this.onNode));
    for (const name of groupBy(pods, ({ nodeName }) => nodeName ?? '').keys())
      onNode.set(
        name,
        state.podsOn(name).filter((pod) => !moves.has(pod)),
      );
    for (const [name, arrivals] of groupBy(moved(pods), ({ nodeName }) => nodeName ?? ''))
      onNode.set(name, [...(onNode.get(name) ?? base.podsOn(name)), ...arrivals]);
    const inNamespace = (this.inNamespace = new Map(this.inNamespace));
    for (const namespace of new Set(pods.map((pod) => pod.namespace)))
      inNamespace.set(namespace, moved(state.podsIn(namespace)));
    const ofWorkload = (this.ofWorkload = new Map(this.ofWorkload));
    for (const workload of new Set(pods.map((pod) => base.workloadOf(pod))))
      ofWorkload.set(subjectKey(workload), moved(state.podsOf(workload)));
    const repelling = pods.some(repelsWidely)
      ? moved(state.podsRepellingWidely())
      : state.podsRepellingWidely();

    this.state = {
      ...base,
      podsOn: (name) => onNode.get(name) ?? base.podsOn(name),
      podsIn: (namespace) => inNamespace.get(namespace) ?? base.podsIn(namespace),
      podsOf: (workload) => ofWorkload.get(subjectKey(workload)) ?? base.podsOf(workload),
      podsRepellingWidely: () => repelling,
    };
  }
}
