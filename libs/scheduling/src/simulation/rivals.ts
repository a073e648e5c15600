import { kept } from '../kept';
import { selectedIn } from '../labels/label-index';
import type { ClusterState, LabelSelector, PodRecord } from '../model';
import { claimsOf, isDelayed } from '../occupancy/claims';
import { attracts } from '../occupancy/filters/inter-pod-affinity';
import { holdsPort } from '../occupancy/filters/node-ports';
import { hasProvisioner } from '../occupancy/filters/volume-binding';
import { disksOf, exclusiveClaimsOf, holdsDisk, namesClaim } from '../occupancy/filters/volume-restrictions';
import { wholeCluster } from '../occupancy/occupancy';
import { namespacesOf, termMatches } from '../occupancy/pod-terms';
import { type Batch, byNamespace } from './batch';

/** A topology key under which each node is a domain of its own. */
export const singleNode = '';

const podOf = ({ incoming }: Batch): PodRecord => incoming.pod;

/** The batches of one simulation, and how they bear on each other. A batch is among its own rivals. */
export class Rivals {
  private readonly in: (namespace: string) => readonly Batch[];
  private readonly conflicts = new Map<Batch, Map<string, Set<Batch>>>();
  private readonly holders: readonly Batch[];
  private readonly claimants: ReadonlyMap<Batch, readonly string[]>;

  constructor(
    private readonly state: ClusterState,
    readonly all: readonly Batch[],
  ) {
    this.in = byNamespace(all, podOf);
    for (const batch of all) {
      const { pod, constraints } = batch.incoming;
      for (const term of constraints.podAntiAffinity ?? []) {
        for (const rival of namespacesOf(state, term, pod.namespace).flatMap((each) =>
          this.selected(each, term.selector),
        )) {
          this.conflictsOf(batch, term.topologyKey).add(rival);
          if (termMatches(state, term, pod.namespace, podOf(rival)))
            this.conflictsOf(rival, term.topologyKey).add(batch);
        }
      }
    }
    this.holders = all.filter(
      (batch) => batch.incoming.constraints.hostPorts ?? disksOf(podOf(batch)).length > 0,
    );
    this.claimants = new Map(
      all.flatMap((batch) => {
        const scarce = claimsOf(state, podOf(batch)).filter(
          (claim) => isDelayed(claim) && !hasProvisioner(claim),
        );
        return scarce.length > 0
          ? [[batch, scarce.map(({ storageClass }) => storageClass?.name ?? '')] as const]
          : [];
      }),
    );
  }

  selected(namespace: string, selector: LabelSelector | null): Batch[] {
    return selectedIn(this.in(namespace), selector, (batch) => podOf(batch).labels);
  }

  /** By topology key, the batches of which one pod closes its whole domain to this one. */
  excluding(batch: Batch): Map<string, Set<Batch>> {
    const { state } = this;
    const { pod, constraints } = batch.incoming;
    const byKey = new Map(this.conflicts.get(batch));
    const add = (key: string, rivals: readonly Batch[]): void => {
      if (rivals.length > 0) byKey.set(key, new Set([...(byKey.get(key) ?? []), ...rivals]));
    };
    const holding = (holds: (pod: PodRecord) => boolean): Batch[] =>
      this.holders.filter((rival) => holds(podOf(rival)) && rival.region.meets(batch.region));
    for (const port of constraints.hostPorts ?? [])
      add(
        singleNode,
        holding((other) => holdsPort(other, port)),
      );
    for (const disk of disksOf(pod))
      add(
        singleNode,
        holding((other) => holdsDisk(other, disk)),
      );
    for (const claim of exclusiveClaimsOf(state, batch.incoming))
      add(
        wholeCluster,
        this.in(pod.namespace).filter((rival) => namesClaim(podOf(rival), claim)),
      );
    // A free volume can be within reach of any number of nodes.
    for (const name of this.claimants.get(batch) ?? [])
      add(
        wholeCluster,
        [...this.claimants].flatMap(([rival, classes]) => (classes.includes(name) ? [rival] : [])),
      );
    return byKey;
  }

  /** The batches whose pods would meet this one's pod affinity. */
  attracting({ incoming }: Batch): Batch[] {
    const [first] = incoming.constraints.podAffinity ?? [];
    const namespaces = first ? namespacesOf(this.state, first, incoming.pod.namespace) : [];
    const near = namespaces.flatMap((each) => this.selected(each, first?.selector ?? null));
    return near.filter((rival) => attracts(this.state, incoming, podOf(rival)));
  }

  private conflictsOf(batch: Batch, topologyKey: string): Set<Batch> {
    return kept(
      kept(this.conflicts, batch, () => new Map()),
      topologyKey,
      () => new Set(),
    );
  }
}
