import { groupBy } from '../group-by';
import { kept } from '../kept';
import type { ClusterState, NodeRecord, PoolRecord, Taint, Workload } from '../model';
import { poolLabelOf, poolOf } from '../platforms/pools';
import { byName, compareText, subjectKey, subjectOf } from '../subject';
import { formatTaint } from '../taints/taint';
import type { Rules } from './admit';
import { evaluatePlacement, passesTaintsAndCordon } from './evaluate-placement';
import { hasNodes, newNodeFor } from './new-node';
import { classesOf, taintsAndCordonSplitter, type Nodes } from './node-classes';
import type { Profile } from './profile';
import type { NodeTest } from './selection';
import type { Verdict } from './verdict';
import { classOf } from './workload-classes';

/** A column of the matrix: the nodes of one pool that have the same taints and cordon. */
export interface NodeGroup {
  /** Follows from pool, taints and cordon alone, so it outlives any node and is safe in a URL. */
  readonly id: string;
  /** The pool, then whatever sets this group apart from the rest of it. */
  readonly name: string;
  readonly pool: string | null;
  readonly taints: readonly Taint[];
  readonly unschedulable: boolean;
  /** Sorted by name. */
  readonly nodes: readonly NodeRecord[];
  /** Set for a pool that has no node. */
  readonly definition?: PoolRecord;
}

export interface GroupVerdict {
  readonly verdict: Verdict;
  readonly count: number;
  /** Sorted by name, and built on each call. */
  nodes(): NodeRecord[];
}

const splitByTaintsAndCordon = taintsAndCordonSplitter();
const groupsByNodes = new WeakMap<Nodes, { poolLabel: string | null; groups: readonly NodeGroup[] }>();

/** By pool, with nodes outside any pool last; within a pool, the largest group first. */
export function nodeGroupsOf(state: Pick<ClusterState, 'nodes' | 'settings'>): readonly NodeGroup[] {
  const poolLabel = poolLabelOf(state);
  const cached = groupsByNodes.get(state.nodes);
  if (cached?.poolLabel === poolLabel) return cached.groups;
  const groups = [...groupBy(state.nodes, (node) => poolOf(node, poolLabel))]
    .sort(([a], [b]) => Number(a === null) - Number(b === null) || compareText(a ?? '', b ?? ''))
    .flatMap(([pool, nodes]) => groupsOfPool(pool, nodes));
  groupsByNodes.set(state.nodes, { poolLabel, groups });
  return groups;
}

const withEmptyPools = new WeakMap<
  readonly NodeGroup[],
  WeakMap<readonly PoolRecord[], readonly NodeGroup[]>
>();

/** The node groups, and after them one for each pool that has no node. */
export function matrixGroupsOf(
  state: Pick<ClusterState, 'nodes' | 'settings' | 'pools'>,
): readonly NodeGroup[] {
  const groups = nodeGroupsOf(state);
  if (state.pools.length === 0) return groups;
  return kept(
    kept(withEmptyPools, groups, () => new WeakMap()),
    state.pools,
    () => [...groups, ...state.pools.filter((pool) => !hasNodes(pool, state.nodes)).map(groupOfEmptyPool)],
  );
}

function groupOfEmptyPool(definition: PoolRecord): NodeGroup {
  const { name, taints } = definition;
  const id = hash(subjectKey(subjectOf(definition)));
  return { id, name, pool: name, taints, unschedulable: false, nodes: [], definition };
}

/** A group's nodes differ in labels, so selectors can split it. Schedulable parts come first, then larger ones. */
export function evaluateGroup(state: Rules, workload: Workload, group: NodeGroup): GroupVerdict[] {
  const profile = classOf(state, workload);
  if (group.definition)
    return [
      {
        verdict: evaluatePlacement(profile, newNodeFor(group.definition, profile)),
        count: 0,
        nodes: () => [],
      },
    ];
  const classes = classesOf(group.nodes, profile.reads);
  const parts = classes.length === 1 ? [classes] : byOutcome(profile, group, classes);
  const verdicts: GroupVerdict[] = [];
  for (const part of parts) {
    const first = part[0]?.[0];
    if (!first) continue;
    let count = 0;
    for (const nodes of part) count += nodes.length;
    verdicts.push({
      verdict: evaluatePlacement(profile, first, group),
      count,
      nodes: () => part.flat().sort(byName),
    });
  }
  return verdicts.length > 1 ? verdicts.sort(schedulableThenLarger) : verdicts;
}

function schedulableThenLarger(a: GroupVerdict, b: GroupVerdict): number {
  return Number(b.verdict.schedulable) - Number(a.verdict.schedulable) || b.count - a.count;
}

function byOutcome(profile: Profile, group: NodeGroup, classes: readonly Nodes[]): Iterable<Nodes[]> {
  const { tests, laterTests } = profile;
  return groupBy(classes, (nodes) => {
    const failed = failures(tests, nodes[0]);
    // Later tests show only in the verdict of a node that passes everything else.
    if (failed !== '' || laterTests.length === 0 || !passesTaintsAndCordon(profile, group)) return failed;
    return `later${failures(laterTests, nodes[0])}`;
  }).values();
}

function failures(tests: readonly NodeTest[], node: NodeRecord | undefined): string {
  return tests.reduce((failed, test, at) => (node && test.passes(node) ? failed : `${failed} ${at}`), '');
}

function groupsOfPool(pool: string | null, nodes: Nodes): NodeGroup[] {
  const groups = [...splitByTaintsAndCordon(nodes)].map(([key, members]) => ({
    id: hash(JSON.stringify([pool, key])),
    pool,
    taints: (members[0]?.taints ?? []).map(({ timeAdded, ...taint }) => taint),
    unschedulable: members[0]?.unschedulable ?? false,
    nodes: members,
  }));
  const carriers = groupBy(
    groups.flatMap(({ taints }) => taints),
    formatTaint,
  );
  const isTelling = (taint: string): boolean =>
    pool === null || carriers.get(taint)?.length !== groups.length;
  return groups
    .map((group) => {
      const marks = group.taints.map(formatTaint).filter(isTelling);
      const words = [pool ?? '', ...marks, group.unschedulable ? 'cordoned' : ''].filter(Boolean);
      return { ...group, name: words.join(' · ') || 'untainted' };
    })
    .sort((a, b) => b.nodes.length - a.nodes.length || compareText(a.name, b.name));
}

/** Two 32-bit multiplicative hashes: Web Crypto has no synchronous digest. */
function hash(text: string): string {
  let a = 0x811c9dc5;
  let b = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul(b ^ (b >>> 15) ^ text.charCodeAt(at), 0x85ebca6b);
  }
  return [a, b].map((half) => (half >>> 0).toString(36).padStart(7, '0')).join('');
}
