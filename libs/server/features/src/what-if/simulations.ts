import { Injectable } from '@nestjs/common';
import { ClusterDirectory, ClusterStates, type ClusterEntry, type Snapshot } from '@taintdeck/fleet';
import { Clock, DomainError } from '@taintdeck/platform';
import {
  impactSteps,
  lossSteps,
  type ClusterImpact,
  type ClusterState,
  type Loss,
  type Reason,
} from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { LRUCache } from 'lru-cache';
import { lostNodes, type LossChoice } from './lost-nodes';
import { SimulationQueue } from './simulation-queue';

/** A result with what it rests on. It holds no state, so keeping it keeps no cluster in memory. */
interface Simulated<Result> {
  readonly result: Result;
  readonly simulatedAt: string;
  readonly observedAt: string | null;
  /** Why it rests only on the last known state. */
  readonly fault: Reason | null;
}

interface LossImpact {
  readonly nodes: readonly string[];
  readonly nodesLeft: number;
  readonly impact: ClusterImpact;
}

/** A table is kept ten times as long as it took, so that readers cannot keep a large cluster's going. */
const keptMs = { perSpentMs: 10, least: 5000, most: 300_000 };
const keptOutages = 500_000;

/** Simulates losses on whole states. What it returns is unfiltered. */
@Injectable()
export class Simulations {
  private readonly queues = new Map<string, SimulationQueue>();
  private readonly tables = new LRUCache<string, Simulated<readonly Loss[]>>({
    maxSize: keptOutages,
    sizeCalculation: ({ result }) =>
      Math.min(
        result.reduce((sum, { outages }) => sum + outages.length, 100),
        keptOutages,
      ),
    ttl: keptMs.least,
    ttlAutopurge: true,
  });

  constructor(
    private readonly directory: ClusterDirectory,
    private readonly states: ClusterStates,
    private readonly clock: Clock,
  ) {}

  async impact(
    cluster: ClusterEntry,
    choice: LossChoice,
    signal: AbortSignal,
  ): Promise<Simulated<LossImpact>> {
    // A mistyped name is refused at once, not after its wait.
    lostNodes((await this.states.read(cluster)).state, choice);
    const key = JSON.stringify([basisOf(cluster), choice.zone, choice.pool, choice.selector, choice.node]);
    const { result } = await this.inTurn(cluster, key, signal, (state) => lossImpactSteps(state, choice));
    return result;
  }

  async table(cluster: ClusterEntry, signal: AbortSignal): Promise<Simulated<readonly Loss[]>> {
    const key = basisOf(cluster);
    const known = this.tables.get(key);
    if (known) return known;
    const { result, spentMs } = await this.inTurn(cluster, key, signal, lossSteps);
    const ttl = Math.min(Math.max(spentMs * keptMs.perSpentMs, keptMs.least), keptMs.most);
    this.tables.set(key, result, { ttl: Math.ceil(ttl) });
    return result;
  }

  private inTurn<Result>(
    { id, name }: ClusterEntry,
    key: string,
    signal: AbortSignal,
    stepsOn: (state: ClusterState) => Generator<void, Result>,
  ): Promise<{ result: Simulated<Result>; spentMs: number }> {
    const queue = kept(this.queues, id, () => new SimulationQueue(name));
    return queue.run(key, signal, async () => {
      const cluster = await this.directory.byId(id);
      if (!cluster) throw new DomainError('not-found', 'cluster_not_found', { name });
      const observation = await this.states.read({ ...cluster, seesConnection: true });
      return dated(observation, this.clock.now(), stepsOn(observation.state));
    });
  }
}

/** What must be the same for one answer to stand for another. A live cluster's objects may be a little newer. */
function basisOf({ id, status, settings, revision, health }: ClusterEntry): string {
  return JSON.stringify([id, status, settings, health.unknownKinds, status === 'snapshot' && revision]);
}

function* dated<Result>(
  { observedAt, fault }: Snapshot,
  now: Date,
  steps: Generator<void, Result>,
): Generator<void, Simulated<Result>> {
  return { simulatedAt: now.toISOString(), observedAt, fault, result: yield* steps };
}

function* lossImpactSteps(state: ClusterState, choice: LossChoice): Generator<void, LossImpact> {
  const nodes = lostNodes(state, choice);
  const impact = yield* impactSteps(state, { nodes: [], workloads: [], without: nodes });
  return { nodes, nodesLeft: state.nodes.length - nodes.length, impact };
}
