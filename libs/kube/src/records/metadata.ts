import { createHash } from 'node:crypto';
import type { Labels, OwnerReference, RecordKind } from '@taintdeck/scheduling';
import { fields, fieldsAt, items, stringMap, text, type Fields } from './fields';

interface Identity {
  readonly uid: string;
  readonly name: string;
  readonly resourceVersion: string;
  readonly createdAt: string | null;
}

const markerKeys = new Set([
  'app.kubernetes.io/managed-by',
  'app.kubernetes.io/instance',
  'meta.helm.sh/release-name',
  'meta.helm.sh/release-namespace',
  'argocd.argoproj.io/tracking-id',
  'argocd.argoproj.io/instance',
  'kustomize.toolkit.fluxcd.io/name',
  'kustomize.toolkit.fluxcd.io/namespace',
  'helm.toolkit.fluxcd.io/name',
  'helm.toolkit.fluxcd.io/namespace',
  'addonmanager.kubernetes.io/mode',
  'kueue.x-k8s.io/queue-name',
  'cluster.x-k8s.io/owner-kind',
  'cluster.x-k8s.io/owner-name',
  'cluster.x-k8s.io/machine',
  'cluster.x-k8s.io/taints-from-machine',
]);

const longestName = 253;

/**
 * Nothing limits what an owner reference or a budget is called, and an index takes 2,700 bytes.
 * So a name longer than Kubernetes gives to any node or workload is cut, and ends in a digest of the whole.
 */
function identifier(value: unknown): string | null {
  const whole = text(value);
  if (whole === null || whole.length <= longestName) return whole;
  return text(`${whole.slice(0, 100)}…${createHash('sha256').update(whole).digest('hex').slice(0, 16)}`);
}

export function readIdentity(kind: RecordKind, metadata: Fields, namespace: string): Identity {
  const name = identifier(metadata.name) ?? identifier(metadata.generateName) ?? '';
  return {
    uid: identifier(metadata.uid) ?? `${kind}/${namespace}/${name}`,
    name,
    resourceVersion: text(metadata.resourceVersion) ?? '',
    createdAt: text(metadata.creationTimestamp),
  };
}

export function readNamespace(metadata: Fields): string {
  return identifier(metadata.namespace) ?? 'default';
}

export function readOwner(metadata: Fields): OwnerReference | null {
  const owner = items(metadata.ownerReferences).find((reference) => fields(reference).controller === true);
  if (owner === undefined) return null;
  const { kind, name, uid } = fields(owner);
  return { kind: identifier(kind) ?? '', name: identifier(name) ?? '', uid: identifier(uid) ?? '' };
}

export function readMarkers(...maps: unknown[]): Labels {
  const entries = maps.flatMap((map) => Object.entries(fields(map)).filter(([key]) => markerKeys.has(key)));
  return stringMap(Object.fromEntries(entries));
}

/** Several managers share a field when they applied the same value; the latest is the best hint. */
export function readFieldManager(metadata: Fields, parents: readonly string[], field: string): string | null {
  const path = parents.map((parent) => `f:${parent}`);
  let latest: Fields | null = null;
  for (const entry of items(metadata.managedFields).map(fields)) {
    if (!(`f:${field}` in fieldsAt(entry.fieldsV1, ...path))) continue;
    if (latest === null || (text(entry.time) ?? '') >= (text(latest.time) ?? '')) latest = entry;
  }
  return text(latest?.manager);
}

export function findCondition(status: Fields, type: string): Fields {
  return fields(items(status.conditions).find((condition) => fields(condition).type === type));
}
