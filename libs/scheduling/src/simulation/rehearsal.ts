import type { NodeRecord, PodRecord, Reason } from '../model';
import { type Check, passesAll } from '../occupancy/check';
import { occupancyChecks } from '../occupancy/filters/checks';
import { harmOf, mayPreempt, victimsOn } from '../occupancy/filters/default-preemption';
import { reasonsOf } from '../occupancy/filters/doubts';
import { priorityOf } from '../occupancy/incoming-pod';
import type { Occupancy, Resident } from '../occupancy/occupancy';
import { openRegion, type Region } from '../occupancy/region';
import { amountOf } from '../resources/quantity';
import type { Steps } from '../steps';
import { type Batch, type BoundPod, place } from './batch';

/** What became of a batch in one run. */
export interface Run {
  readonly placedOn: readonly NodeRecord[];
  /** How many more were placed by deleting pods of lower priority. */
  readonly preempting: number;
  readonly victims: readonly BoundPod[];
  /** It may preempt, and a pod on one of its nodes has a lower priority. */
  readonly outranksSome: boolean;
  /** What stopped the first pod that found no node. */
  readonly obstacles: readonly Reason[];
}

/** The scheduler too chooses among a sample of the nodes where it could preempt. */
const nodesCompared = 20;

/** One way that scheduling could go: each pod takes the next node in turn that passes every filter. */
export class Rehearsal {
  private readonly cursors = new Map<Region, number>();
  private readonly lowestPriorities = new Map<Region, number>();
  private readonly lowestByNode = new Map<NodeRecord, number>();

  constructor(private readonly occupancy: Occupancy) {}

  /** Highest priority first, then the pods that wait already, then the largest. */
  inOrder(batches: readonly Batch[]): Batch[] {
    const ranked = batches.map((batch) => {
      const { pod } = batch.incoming;
      const waiting = Number(batch.predecessors.length === 0);
      return { batch, priority: this.priorityOf(pod), waiting, cpu: amountOf(pod.spec.requests, 'cpu') };
    });
    return ranked
      .sort((a, b) => b.priority - a.priority || b.waiting - a.waiting || b.cpu - a.cpu)
      .map(({ batch }) => batch);
  }

  *run(batch: Batch): Steps<Run> {
    const { occupancy } = this;
    const placedOn: NodeRecord[] = [];
    const victims: BoundPod[] = [];
    let preempting = 0;
    let obstacles: Reason[] | undefined;
    yield* this.survey(batch.region);
    while (placedOn.length + preempting < batch.count) {
      yield;
      const checks = batch.region.nodes.length > 0 ? occupancyChecks(batch.incoming, occupancy) : [];
      const closing = checks.filter((check) => batch.region.isClosedBy(check));
      const node =
        closing.length > 0
          ? undefined
          : this.nextNode(batch, (each) => passesAll(checks, each) && passesAll(batch.lasting, each));
      if (node) {
        place(batch, occupancy, node);
        placedOn.push(node);
        continue;
      }
      obstacles ??= closing.length > 0 ? reasonsOf(closing) : this.obstaclesTo(batch, checks);
      const displaced = this.preempt(batch);
      if (!displaced) break;
      victims.push(...displaced);
      preempting++;
    }
    occupancy.forgetCounts();
    return {
      placedOn,
      preempting,
      victims,
      obstacles: obstacles ?? [],
      outranksSome: this.outranksSome(batch),
    };
  }

  private outranksSome({ incoming, region, predecessors }: Batch): boolean {
    const lowest = this.lowestPriorities.get(region) ?? Infinity;
    // A pod that waits already has had its chance to preempt.
    return predecessors.length > 0 && mayPreempt(incoming) && lowest < this.priorityOf(incoming.pod);
  }

  /** A node's load takes a while the first time, so they are all read here, with pauses. */
  private *survey(region: Region): Steps<void> {
    if (this.lowestPriorities.has(region)) return;
    let lowest = Infinity;
    for (const node of region.nodes) {
      if (!this.lowestByNode.has(node)) {
        const { residents } = this.occupancy.loadOn(node);
        this.lowestByNode.set(
          node,
          residents.reduce((least, pod) => Math.min(least, this.priorityOf(pod)), Infinity),
        );
        yield;
      }
      lowest = Math.min(lowest, this.lowestByNode.get(node) ?? Infinity);
    }
    this.lowestPriorities.set(region, lowest);
  }

  private priorityOf(pod: PodRecord): number {
    return priorityOf(this.occupancy.state, pod);
  }

  private nextNode({ region }: Batch, suits: (node: NodeRecord) => boolean): NodeRecord | undefined {
    const { nodes } = region;
    const start = this.cursors.get(region) ?? 0;
    for (let step = 0; step < nodes.length; step++) {
      const node = nodes[(start + step) % nodes.length] as NodeRecord;
      if (!suits(node)) continue;
      this.cursors.set(region, (start + step + 1) % nodes.length);
      return node;
    }
    return undefined;
  }

  private preempt(batch: Batch): BoundPod[] | undefined {
    const { occupancy } = this;
    if (!this.outranksSome(batch)) return undefined;
    const choices: { node: NodeRecord; victims: Resident[]; harm: number[] }[] = [];
    this.nextNode(batch, (node) => {
      const victims = passesAll(batch.lasting, node) ? victimsOn(batch.incoming, occupancy, node) : undefined;
      return (
        victims !== undefined &&
        choices.push({ node, victims, harm: harmOf(occupancy.state, victims) }) === nodesCompared
      );
    });
    const [choice] = choices.sort(
      (a, b) => a.harm.map((part, at) => part - (b.harm[at] ?? 0)).find(Boolean) ?? 0,
    );
    if (!choice) return undefined;
    const { node, victims } = choice;
    for (const victim of victims) occupancy.remove(victim, node);
    place(batch, occupancy, node);
    return victims.map((pod) => ({ pod, node }));
  }

  private obstaclesTo({ incoming, lasting, region }: Batch, checks: readonly Check[]): Reason[] {
    const open = openRegion(this.occupancy.state.nodes, incoming.profile);
    const rejects = ({ passes }: Check): boolean => !region.nodes.every(passes);
    return reasonsOf([
      ...lasting.filter((check) =>
        check.key === undefined ? rejects(check) : open.narrowed(check).nodes.length < open.nodes.length,
      ),
      ...checks.filter(rejects),
    ]);
  }
}
