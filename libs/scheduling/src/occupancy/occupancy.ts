import { kept } from '../kept';
import { selectedIn } from '../labels/label-index';
import { labelOf } from '../labels/match-labels';
import type { ClaimSpec, ClusterState, LabelSelector, NodeRecord, PodRecord } from '../model';
import { nodesByName } from '../placement/node-classes';
import { isFinished, repelsWidely } from '../pod-facts';

/** A pod that takes up a node: a stored one, or one that a simulation has put there. */
export interface Resident extends PodRecord {
  /** By name, the claims that are created for it where they do not exist. */
  readonly newClaims?: ReadonlyMap<string, ClaimSpec>;
  /** The free volumes that its new claims bind to. */
  readonly takes?: readonly string[];
}

export interface Load {
  readonly residents: readonly Resident[];
  /** The residents' requests, with `pods` for their number. */
  readonly used: ReadonlyMap<string, number>;
  /** The residents' claims and disks. One that several of them use counts for each. */
  readonly volumeCount: number;
}

/** How many of certain residents each value of each topology key holds. Empty domains are left out. */
export type DomainCounts = ReadonlyMap<string, ReadonlyMap<string, number>>;

export interface Census {
  /** Where its residents can be: namespaces, or what `repellingScopeOf` gives. */
  readonly scopes: readonly string[];
  /** The stored pods of a scope that may count. */
  candidates(scope: string): readonly PodRecord[];
  /** The topology keys under which the resident counts. */
  keysOf(resident: Resident, node: NodeRecord): readonly string[];
}

/** A topology key under which all nodes are one domain. */
export const wholeCluster = '*';

interface Move {
  readonly resident: Resident;
  readonly node: NodeRecord;
  readonly amount: 1 | -1;
}

interface Tally {
  readonly census: Census;
  readonly counts: Map<string, Map<string, number>>;
  /** For each scope, how many of its moves are counted. */
  readonly seen: number[];
}

const loadsByPods = new WeakMap<readonly PodRecord[], Load>();

/** The scope, beside the namespaces, of the pods with anti-affinity that reaches one namespace, or with null, any. */
export function repellingScopeOf(namespace: string | null): string {
  return `*${namespace ?? ''}`;
}

export function domainOf(node: NodeRecord, topologyKey: string): string | undefined {
  return topologyKey === wholeCluster ? '' : labelOf(node.labels, topologyKey);
}

export function podsSelectedIn(
  state: ClusterState,
  namespace: string,
  selector: LabelSelector | null,
): readonly PodRecord[] {
  return selectedIn(state.podsIn(namespace), selector, ({ labels }) => labels);
}

/**
 * The pods on a cluster's nodes, as a fork that pods can be added to and taken from. Making one costs nothing:
 * a node's load and a selector's counts are worked out when first asked for, and then follow the moves.
 */
export class Occupancy {
  private readonly loads = new Map<NodeRecord, Load>();
  private readonly moves = new Map<string, Move[]>();
  private tallies = new WeakMap<object, Map<string, Tally>>();
  private readonly taken = new Set<string>();

  /** `revise` gives a stored pod as the fork sees it, or nothing for one that is gone, on the nodes that it `concerns`. */
  constructor(
    readonly state: ClusterState,
    private readonly revise?: (pod: PodRecord) => PodRecord | undefined,
    private readonly concerns: (nodeName: string) => boolean = () => true,
  ) {}

  loadOn(node: NodeRecord): Load {
    return this.loads.get(node) ?? kept(this.loads, node, () => this.storedLoad(node));
  }

  hasMovesIn(scope: string): boolean {
    return this.moves.has(scope);
  }

  isTaken(volume: string): boolean {
    return this.taken.has(volume);
  }

  add(resident: Resident, node: NodeRecord): void {
    for (const volume of resident.takes ?? []) this.taken.add(volume);
    this.move({ resident, node, amount: 1 }, [...this.loadOn(node).residents, resident]);
  }

  remove(resident: Resident, node: NodeRecord): void {
    for (const volume of resident.takes ?? []) this.taken.delete(volume);
    const { residents } = this.loadOn(node);
    this.move({ resident, node, amount: -1 }, residents.toSpliced(residents.lastIndexOf(resident), 1));
  }

  /** `owner` and `name` identify the census. The result is current until the next move. */
  count(owner: object, name: string, censusOf: () => Census): DomainCounts {
    const tally = kept(
      kept(this.tallies, owner, () => new Map()),
      name,
      () => this.storedTally(censusOf()),
    );
    tally.census.scopes.forEach((scope, at) => {
      const moves = this.moves.get(scope) ?? [];
      for (let next = tally.seen[at] ?? 0; next < moves.length; next++) record(tally, moves[next] as Move);
      tally.seen[at] = moves.length;
    });
    return tally.counts;
  }

  /** A simulation asks about each batch once, and the counts of 12,000 would hold 20 MiB. */
  forgetCounts(): void {
    this.tallies = new WeakMap();
  }

  private move(move: Move, residents: readonly Resident[]): void {
    const { resident, node, amount } = move;
    const before = this.loadOn(node);
    const used = new Map(before.used);
    addRequests(used, resident, amount);
    const volumeCount = before.volumeCount + amount * volumeCountOf([resident]);
    this.loads.set(node, { residents, used, volumeCount });
    kept(this.moves, resident.namespace, () => []).push(move);
    if (!resident.spec.constraints?.podAntiAffinity) return;
    kept(this.moves, repellingScopeOf(repelsWidely(resident) ? null : resident.namespace), () => []).push(
      move,
    );
  }

  private storedLoad({ name }: NodeRecord): Load {
    const pods = this.state.podsOn(name);
    const stored = kept(loadsByPods, pods, () => loadOf(pods.filter((pod) => !isFinished(pod))));
    const { revise } = this;
    if (!revise || !this.concerns(name) || stored.residents.every((pod) => revise(pod) === pod))
      return stored;
    return loadOf(stored.residents.flatMap((pod) => revise(pod) ?? []));
  }

  private storedTally(census: Census): Tally {
    const byName = nodesByName(this.state.nodes);
    const tally: Tally = { census, counts: new Map(), seen: [] };
    for (const scope of census.scopes) {
      for (const pod of census.candidates(scope)) {
        const node = pod.nodeName === null || isFinished(pod) ? undefined : byName.get(pod.nodeName);
        const resident = node && (this.revise ? this.revise(pod) : pod);
        if (resident) record(tally, { resident, node, amount: 1 });
      }
    }
    return tally;
  }
}

function loadOf(residents: readonly Resident[]): Load {
  const used = new Map<string, number>();
  for (const resident of residents) addRequests(used, resident, 1);
  return { residents, used, volumeCount: volumeCountOf(residents) };
}

function volumeCountOf(residents: readonly Resident[]): number {
  return residents.reduce((count, { spec }) => count + (spec.constraints?.volumes?.length ?? 0), 0);
}

function addRequests(used: Map<string, number>, { spec: { requests } }: Resident, amount: number): void {
  for (const name in requests) used.set(name, (used.get(name) ?? 0) + amount * (requests[name] ?? 0));
  used.set('pods', (used.get('pods') ?? 0) + amount);
}

function record({ census, counts }: Tally, { resident, node, amount }: Move): void {
  for (const key of census.keysOf(resident, node)) {
    const domain = domainOf(node, key);
    if (domain === undefined) continue;
    const domains = kept(counts, key, () => new Map());
    const count = (domains.get(domain) ?? 0) + amount;
    if (count > 0) domains.set(domain, count);
    else domains.delete(domain);
    if (domains.size === 0) counts.delete(key);
  }
}
