import type { ControllerRecord, PlacementSpec, PodRecord, Workload } from '../model';
import { isFinished } from '../pod-facts';
import { sameValue } from '../same-value';
import { compareCodeUnits, subjectKey } from '../subject';
import type { Owned, Root } from './ownership';

export function workloadOfRecord(record: Owned): Workload {
  const { uid, kind, namespace, name, resourceVersion, createdAt } = record;
  const identity = { uid, kind, namespace, name, resourceVersion, createdAt, idle: isIdle(record) };
  if (record.kind !== 'Pod') {
    return { ...identity, spec: record.template, specSource: 'template', controller: record, mirror: false };
  }
  return {
    ...identity,
    // A pod without an owner never moves, so its node is part of what it asks for.
    spec: record.nodeName === null ? record.spec : { ...record.spec, nodeName: record.nodeName },
    specSource: record.admitted ? 'pod' : 'template',
    controller: null,
    mirror: record.mirror,
  };
}

/** An owner that is absent or not watched is described by the child that best shows what it wants now. */
export function workloadOfOrphans(root: Root, orphans: readonly Owned[]): Workload | undefined {
  let source: Owned | undefined;
  for (const orphan of orphans) if (!source || compareAsSource(orphan, source) > 0) source = orphan;
  if (!source) return undefined;
  const siblings = orphans
    .filter((orphan): orphan is ControllerRecord => orphan !== source && isLongLived(orphan))
    .sort(inRecordedOrder)
    .map(({ kind, name, template, fieldManager }) => ({
      kind,
      name,
      tolerations: template.tolerations,
      nodeSelector: template.nodeSelector,
      requiredAffinity: template.requiredAffinity,
      fieldManager,
    }));
  return {
    ...workloadOfRecord(source),
    ...(source.kind === 'Pod' && { spec: specOfReplica(root, source) }),
    ...(siblings.length > 0 && { otherTemplates: siblings.length, siblings }),
    uid: source.owner?.uid || subjectKey(root),
    kind: root.kind,
    name: root.name,
    createdAt: null,
    idle: orphans.every(isIdle),
  };
}

/** A pod's version moves with every status write, which says nothing new about its workload. */
export function sameWorkload(a: Workload | undefined, b: Workload | undefined): boolean {
  return sameValue(a, b, 'resourceVersion');
}

function specOfReplica(root: Root, pod: PodRecord): PlacementSpec {
  // The DaemonSet controller replaces the template's affinity with a pin to the pod's own node.
  const pinned =
    root.kind === 'DaemonSet' && pod.spec.requiredAffinity?.some((term) => term.matchFields?.length);
  return pinned ? { ...pod.spec, requiredAffinity: null } : pod.spec;
}

function isIdle(record: Owned): boolean {
  return record.kind === 'Pod' ? isFinished(record) : record.replicas === 0 || record.job?.finished === true;
}

function isLongLived({ kind }: Owned): boolean {
  return kind !== 'Pod' && kind !== 'ReplicaSet' && kind !== 'Job';
}

function compareAsSource(a: Owned, b: Owned): number {
  return (
    Number('standIn' in a) - Number('standIn' in b) ||
    Number(a.kind !== 'Pod') - Number(b.kind !== 'Pod') ||
    Number(isIdle(b)) - Number(isIdle(a)) ||
    compareCodeUnits(a.createdAt ?? '', b.createdAt ?? '') ||
    inRecordedOrder(a, b)
  );
}

/** History has stored workloads that were folded in this order, and would record another as a change. */
function inRecordedOrder(a: Owned, b: Owned): number {
  return compareCodeUnits(a.name, b.name) || compareCodeUnits(a.kind, b.kind);
}
