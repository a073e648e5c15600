import type { NodeRecord, Reason, Taint, Toleration } from '../model';
import type { NodeGroup } from '../placement/node-groups';

/** One reason why some nodes do not take a pod. No reason names another pod, so any reader of this pod may see it. */
export interface Obstacle {
  /** As the scheduler names its plugin, such as `TaintToleration` or `NodeResourcesFit`. */
  readonly filter: string;
  readonly reason: Reason;
  readonly nodeCount: number;
}

/** How one more pod would fare on a node group now. */
export interface GroupFit {
  readonly group: NodeGroup;
  /** The nodes that taints, cordon and selectors allow. */
  readonly allowed: number;
  /** Those of them that pass every other filter too. */
  readonly fitting: number;
  /** Every filter that fails on some node, the commonest first. */
  readonly obstacles: readonly Obstacle[];
}

export interface CurrentFit {
  /** Where the default scheduler could bind it now, without preemption. Sorted by name. */
  readonly nodes: readonly NodeRecord[];
  /** What could not be judged. Unless this is empty, `nodes` may hold too many. */
  readonly notJudged: readonly Reason[];
}

/** A change that was tried on the cluster's state, and gave the pod a node. */
export interface ProvenFix {
  readonly reason: Reason;
  /** How many nodes would take the pod then. */
  readonly nodeCount: number;
  /** To add to the template. Empty for a fix of another kind. */
  readonly tolerations: readonly Toleration[];
}

/** A node that would take the pod, but for its taints or cordon. */
export interface ClosedNode {
  readonly node: NodeRecord;
  readonly taints: readonly Taint[];
  readonly cordoned: boolean;
}

/** Why a pod is Pending. */
export interface Diagnosis {
  /** The answer, in one sentence. */
  readonly why: Reason;
  /** Nearest miss first. */
  readonly groups: readonly GroupFit[];
  readonly schedulerMessage: string | null;
  /** Best first. None leads to a control plane, or to a node that lacks a device that the pod needs. */
  readonly fixes: readonly ProvenFix[];
  readonly closedNodes: readonly ClosedNode[];
  /** That a new node could take it, that an autoscaler's pools cannot be seen, that it may preempt. */
  readonly prospects: readonly Reason[];
  readonly notJudged: readonly Reason[];
}
