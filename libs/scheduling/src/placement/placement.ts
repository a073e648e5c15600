import type { ClusterState, NodeRecord, Workload } from '../model';
import { findSorted } from '../state/sorted-list';
import { byName } from '../subject';
import type { Rules } from './admit';
import { isSelected, judge, passesFence } from './judge';
import { classesOf, fenceSplitter, type Nodes } from './node-classes';
import type { Profile } from './profile';
import type { Verdict } from './verdict';
import { classOf } from './workload-classes';

/** Placement judged class against class. It takes any workload, also one that is not in the state. */
export interface Placement {
  verdict(workload: Workload, node: NodeRecord): Verdict;
  /** Sorted by name. */
  eligibleNodes(workload: Workload): readonly NodeRecord[];
  eligibleCount(workload: Workload): number;
  /** The same object for workloads whose verdicts agree on every node: a key for callers' own caches. */
  classOf(workload: Workload): object;
}

interface Eligible {
  readonly classes: readonly Nodes[];
  readonly count: number;
  /** Built on first use, since most callers need only the count. */
  sorted?: Nodes;
}

const splitByFence = fenceSplitter();

class Eligibility {
  private readonly fences: readonly Nodes[];
  private readonly byProfile = new WeakMap<Profile, Eligible>();

  constructor(private readonly nodes: Nodes) {
    this.fences = [...splitByFence(nodes).values()];
  }

  of(profile: Profile): Eligible {
    let eligible = this.byProfile.get(profile);
    if (!eligible) {
      const classes: Nodes[] = [];
      for (const fenced of this.candidatesFor(profile)) {
        if (!fenced[0] || !passesFence(profile, fenced[0])) continue;
        for (const nodes of classesOf(fenced, profile.reads)) {
          if (nodes[0] && isSelected(profile, nodes[0])) classes.push(nodes);
        }
      }
      eligible = { classes, count: classes.reduce((count, nodes) => count + nodes.length, 0) };
      this.byProfile.set(profile, eligible);
    }
    return eligible;
  }

  /** A cluster can have a mirror pod on every node, and each must not cost a pass over all of them. */
  private candidatesFor({ reads }: Profile): readonly Nodes[] {
    if (reads.onlyName === null) return this.fences;
    const node = findSorted(this.nodes, { name: reads.onlyName }, byName);
    return node ? [[node]] : [];
  }
}

const eligibilityByNodes = new WeakMap<Nodes, Eligibility>();

/** Cheap to call: the work is done on demand, and kept for as long as the state's lists keep their identity. */
export function placementOf(state: Rules & Pick<ClusterState, 'nodes'>): Placement {
  const eligible = (workload: Workload): Eligible => {
    let eligibility = eligibilityByNodes.get(state.nodes);
    if (!eligibility) eligibilityByNodes.set(state.nodes, (eligibility = new Eligibility(state.nodes)));
    return eligibility.of(classOf(state, workload));
  };
  return {
    verdict: (workload, node) => judge(classOf(state, workload), node),
    eligibleCount: (workload) => eligible(workload).count,
    eligibleNodes: (workload) => {
      const found = eligible(workload);
      return (found.sorted ??= found.classes.flat().sort(byName));
    },
    classOf: (workload) => classOf(state, workload),
  };
}
