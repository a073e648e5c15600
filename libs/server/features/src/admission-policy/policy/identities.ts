import type { PolicySettings } from '@taintdeck/contract';
import { inScope } from '@taintdeck/scheduling';

/** Somebody as the API server names them. */
export interface Identity {
  readonly user: string;
  readonly groups: readonly string[];
}

/** Those who match a pattern of `users` and none of `except`, or are in one of `groups`. */
export interface Circle {
  readonly users?: readonly string[];
  readonly except?: readonly string[];
  readonly groups?: readonly string[];
}

export const defaultSettings: PolicySettings = {
  groupPrefix: '',
  userPrefix: '',
  breakGlassGroup: 'taintdeck:break-glass',
  exemptUsers: [],
  // Some distributions run their controllers in the first, and kubeadm taints a joining control plane in the second.
  exemptGroups: ['system:masters', 'kubeadm:cluster-admins'],
};

const serviceAccounts = 'system:serviceaccount:*';

/** Kubelets and control planes, also those of EKS, GKE, AKS, k3s and RKE2. `system:admin` is a person. */
const infrastructure: Circle = {
  users: [
    'system:*',
    'eks:*',
    'arn:aws*:sts::*:assumed-role/AWSServiceRoleForAmazonEKS*',
    'service-*@container-engine-robot.iam.gserviceaccount.com',
    'aksService',
    'hcpService',
    'k3s-cloud-controller-manager',
    'rke2-cloud-controller-manager',
  ],
  except: [serviceAccounts, 'system:anonymous', 'system:admin'],
  groups: ['system:nodes', 'eks:managed'],
};

/** They only copy a template that was judged when it was written. */
const workloadControllers: Circle = {
  users: ['cronjob', 'daemon-set', 'deployment', 'job', 'replicaset', 'replication', 'statefulset'].map(
    (name) => `system:serviceaccount:kube-system:${name}-controller`,
  ),
};

export interface Exemptions {
  readonly nodes: readonly Circle[];
  readonly tolerations: readonly Circle[];
  /** Exempt from the rules on tolerations only for an object that has a controlling owner. */
  readonly owners: Circle;
  /** Exempt from them only with Taintdeck's field manager, since a person may share its kubeconfig. */
  readonly taintdeck: Circle;
}

/** `ownUser` is null for a snapshot. */
export function exemptionsOf(settings: PolicySettings, ownUser: string | null): Exemptions {
  const breakGlass = { groups: [settings.breakGlassGroup] };
  const owners = { users: settings.exemptUsers, groups: settings.exemptGroups };
  const taintdeck = { users: ownUser === null ? [] : [ownUser] };
  return {
    // Nothing tells an autoscaler's or an operator's account from another, so RBAC decides for all of them.
    nodes: [infrastructure, { users: [serviceAccounts] }, taintdeck, breakGlass, owners],
    // No operator is trusted unasked: its own resource is never checked, so it would let any toleration in.
    tolerations: [infrastructure, workloadControllers, breakGlass],
    owners,
    taintdeck,
  };
}

export function isIn({ users = [], except = [], groups = [] }: Circle, identity: Identity): boolean {
  return (
    (inScope(users, identity.user) && !inScope(except, identity.user)) ||
    groups.some((group) => identity.groups.includes(group))
  );
}

/** No grant goes to such a name: a group called `system:authenticated` would hand its grants to everyone. */
export function isReserved(name: string): boolean {
  return inScope(['system:*', 'eks:*'], name);
}

/** An AWS role's session gets a new name with each token or pod. That of a person's sign-on keeps theirs. */
export function lastingName(user: string): string {
  const [, role, session = ''] = /^(arn:aws[^:]*:sts::\d+:assumed-role\/[^/]+)\/(.+)$/.exec(user) ?? [];
  const isGenerated = role && !role.includes('/AWSReservedSSO_') && /[\da-f]{8}/.test(session);
  return isGenerated ? `${role}/*` : user;
}
