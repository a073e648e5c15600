import { recordKinds, type RecordKind } from '@taintdeck/scheduling';
import { excerpt } from '../manifest-error';
import { ShapeFault } from './checks';
import { nearMiss } from './near-miss';

const apiVersions: Readonly<Record<RecordKind, string>> = {
  Node: 'v1',
  Pod: 'v1',
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  DaemonSet: 'apps/v1',
  ReplicaSet: 'apps/v1',
  Job: 'batch/v1',
  CronJob: 'batch/v1',
  PodDisruptionBudget: 'policy/v1',
  RuntimeClass: 'node.k8s.io/v1',
};

const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** Null for an unrelated kind, such as Longhorn's own `Node`. A custom resource's group always has a dot. */
export function recogniseKind(kind: string, apiVersion: unknown): RecordKind | null {
  const exact = recordKinds.find((known) => known === kind);
  if (typeof apiVersion !== 'string') return exact ?? null;
  const group = groupOf(apiVersion);
  const expected = exact && groupOf(apiVersions[exact]);
  if (exact && (group === expected || (group === 'extensions' && expected === 'apps'))) return exact;
  if (group.includes('.')) return null;
  if (exact) {
    throw new ShapeFault(['apiVersion'], 'manifest_misspelt_value', {
      value: excerpt(apiVersion),
      meant: apiVersions[exact],
    });
  }
  const meant = nearMiss(kind, recordKinds);
  if (meant) throw new ShapeFault(['kind'], 'manifest_misspelt_value', { value: excerpt(kind), meant });
  return null;
}
