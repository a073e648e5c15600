import { controllerKinds, recordKinds, type RecordKind } from '@taintdeck/scheduling';
import { stringify } from 'yaml';
import { resources } from './resources';

export type RbacMode = 'read-only' | 'editing';

export interface RbacRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly resourceNames?: readonly string[];
  readonly verbs: readonly string[];
}

const name = 'taintdeck';
const editableKinds = ['Node', ...controllerKinds, 'Pod'] as const;

export const readRules: readonly RbacRule[] = [
  ...rulesFor(recordKinds, ['get', 'list', 'watch']),
  // Its UID tells a rebuilt cluster from the one that was connected.
  { apiGroups: [''], resources: ['namespaces'], resourceNames: ['kube-system'], verbs: ['get'] },
];

export const editRules: readonly RbacRule[] = [
  ...rulesFor(editableKinds, ['patch']),
  { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
];

export function rbacRules(mode: RbacMode): readonly RbacRule[] {
  return mode === 'editing' ? [...readRules, ...editRules] : readRules;
}

/** A service account with a long-lived token and no more rights than the mode needs, for `kubectl apply`. */
export function rbacManifest(mode: RbacMode): string {
  const apiGroup = 'rbac.authorization.k8s.io';
  const objects = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace: name } },
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: {
        name: `${name}-token`,
        namespace: name,
        annotations: { 'kubernetes.io/service-account.name': name },
      },
      type: 'kubernetes.io/service-account-token',
    },
    { apiVersion: `${apiGroup}/v1`, kind: 'ClusterRole', metadata: { name }, rules: rbacRules(mode) },
    {
      apiVersion: `${apiGroup}/v1`,
      kind: 'ClusterRoleBinding',
      metadata: { name },
      roleRef: { apiGroup, kind: 'ClusterRole', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace: name }],
    },
  ];
  return objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n');
}

function rulesFor(kinds: readonly RecordKind[], verbs: readonly string[]): RbacRule[] {
  const wanted = kinds.map((kind) => resources[kind]);
  return [...new Set(wanted.map(({ group }) => group))].map((apiGroup) => ({
    apiGroups: [apiGroup],
    resources: wanted.filter(({ group }) => group === apiGroup).map(({ plural }) => plural),
    verbs,
  }));
}
