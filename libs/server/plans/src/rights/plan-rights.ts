import {
  mayApproveNodeSelector,
  mayApproveTaint,
  mayApproveToleration,
  mayChangeNodeSelector,
  mayChangeTaint,
  mayChangeToleration,
  namespaceScopeOf,
} from '@taintdeck/access';
import { rightsFor, type Method, type Step } from '@taintdeck/planning';
import { DomainError, type Actor } from '@taintdeck/platform';
import {
  nodesNamedBy,
  reason,
  taintEffects,
  type ClusterState,
  type NodeRecord,
  type Reason,
} from '@taintdeck/scheduling';
import type { ClusterPlan, States } from '../store/plan-model';

export type Right = 'edit' | 'approve';

export interface Demands {
  readonly method: Method;
  readonly clusterPlans: readonly Pick<ClusterPlan, 'clusterId' | 'clusterName'>[];
  readonly steps: readonly Step[];
}

const checks = {
  edit: {
    taint: mayChangeTaint,
    toleration: mayChangeToleration,
    selector: mayChangeNodeSelector,
    role: 'editor',
  },
  approve: {
    taint: mayApproveTaint,
    toleration: mayApproveToleration,
    selector: mayApproveNodeSelector,
    role: 'approver',
  },
};

export function requireRight(actor: Actor, right: Right, demands: Demands, states: States): void {
  const refusal = refusalOf(actor, right, demands, states);
  if (refusal) throw new DomainError('forbidden', refusal);
}

/** One change outside the grants refuses the whole plan. The refusal names nothing that is hidden. */
export function refusalOf(
  actor: Actor,
  right: Right,
  { method, clusterPlans, steps }: Demands,
  states: States,
): Reason | null {
  for (const { clusterId, clusterName } of clusterPlans) {
    const cluster = { id: clusterId, name: clusterName };
    const [visible, entitled] = [namespaceScopeOf(actor, cluster), namespaceScopeOf(actor, cluster, right)];
    for (const step of steps) {
      if (step.clusterId !== clusterId) continue;
      if (!visible?.sees(step.subject.namespace)) return reason('plan_partly_hidden');
      const refusal = stepRefusal(
        actor,
        right,
        { cluster: clusterName, method, step },
        states.get(clusterId),
      );
      if (refusal) return refusal;
      // A step that names nothing, such as `set` to the present list, still needs the role there.
      if (!entitled?.sees(step.subject.namespace)) {
        return reason('grant_lacks_cluster', { cluster: clusterName, role: checks[right].role });
      }
    }
  }
  return null;
}

function stepRefusal(
  actor: Actor,
  right: Right,
  { cluster, method, step }: { cluster: string; method: Method; step: Step },
  state: ClusterState | undefined,
): Reason | null {
  const { intent, subject } = step;
  const check = checks[right];
  const node = state?.node(subject.name);
  const nodeLabels = node?.uid === step.uid ? node.labels : step.labels;
  const rights = rightsFor(intent);
  const draining = rights.flatMap((one) =>
    method.strategy !== 'direct' && 'taint' in one
      ? { taint: { key: one.taint.key, effect: 'NoExecute' } }
      : [],
  );
  return firstOf([...rights, ...draining], (one) => {
    if ('toleration' in one)
      return check.toleration(actor, { cluster, namespace: subject.namespace ?? '', ...one }).refusal;
    if ('nodeSelector' in one) {
      const namedNodes = (): NodeRecord[] =>
        state ? nodesNamedBy(state, { matchLabels: one.nodeSelector }) : [];
      return check.selector(actor, { cluster, namespace: subject.namespace ?? '', ...one, namedNodes })
        .refusal;
    }
    const { key, effect } = one.taint;
    const refusals = (effect === null ? taintEffects : [effect]).map(
      (each) => check.taint(actor, { cluster, node: subject.name, nodeLabels, key, effect: each }).refusal,
    );
    return refusals.includes(null) ? null : (refusals[0] ?? null);
  });
}

function firstOf<Item>(items: readonly Item[], refuse: (item: Item) => Reason | null): Reason | null {
  for (const item of items) {
    const refusal = refuse(item);
    if (refusal) return refusal;
  }
  return null;
}
