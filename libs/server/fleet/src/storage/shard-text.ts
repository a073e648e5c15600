import type { ClusterRecord, PlacementSpec, PodRecord, RecordKind } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';

/**
 * Pods as rows of values. What several of them share is written once, and a row holds its place in `parts`.
 * That makes 150,000 pods 36 MB where plain JSON takes 143, and each pod event rewrites its whole shard.
 */
interface PodTable {
  readonly parts: readonly unknown[];
  readonly pods: readonly PodRow[];
}

type PodRow = readonly unknown[];

/** The stored form of a shard's records. */
export function shardText(kind: RecordKind, records: readonly ClusterRecord[]): string {
  if (kind !== 'Pod') return JSON.stringify(records);
  const places = new Map<unknown, number>();
  const placeOf = (part: unknown): number => kept(places, part, () => places.size);
  const pods = (records as readonly PodRecord[]).map((pod) => rowOf(pod, placeOf));
  return JSON.stringify({ parts: [...places.keys()], pods } satisfies PodTable);
}

export function shardRecords(text: string): ClusterRecord[] {
  const stored = JSON.parse(text) as ClusterRecord[] | PodTable;
  return Array.isArray(stored) ? stored : stored.pods.map((row) => podOf(row, stored.parts));
}

/** Stored rows depend on this order. A later field goes at the end. */
function rowOf(pod: PodRecord, placeOf: (part: unknown) => number): PodRow {
  const { spec } = pod;
  const row = [
    pod.uid,
    pod.name,
    pod.resourceVersion,
    pod.createdAt,
    pod.namespace,
    pod.generateName,
    placeOf(pod.owner),
    placeOf(pod.labels),
    placeOf(spec.tolerations),
    placeOf(spec.nodeSelector),
    placeOf(spec.requiredAffinity),
    spec.nodeName,
    spec.hostNetwork,
    spec.runtimeClassName,
    placeOf(spec.requests),
    placeOf(spec.unmodelled),
    pod.admitted,
    pod.nodeName,
    pod.phase,
    pod.ready,
    pod.mirror,
    pod.terminating,
    pod.scheduledAt,
    pod.disruptionReason,
  ];
  // A row of format 1 ends here, and so does that of a pod with nothing more to say.
  if (spec.constraints ?? pod.details)
    row.push(placeOf(spec.constraints ?? null), placeOf(pod.details ?? null));
  return row;
}

function podOf(row: PodRow, parts: readonly unknown[]): PodRecord {
  let at = 0;
  const value = (): unknown => row[at++];
  const part = (): unknown => parts[value() as number];
  const spec = (): Record<Exclude<keyof PlacementSpec, 'constraints'>, unknown> => ({
    tolerations: part(),
    nodeSelector: part(),
    requiredAffinity: part(),
    nodeName: value(),
    hostNetwork: value(),
    runtimeClassName: value(),
    requests: part(),
    unmodelled: part(),
  });
  const pod = {
    kind: 'Pod',
    uid: value(),
    name: value(),
    resourceVersion: value(),
    createdAt: value(),
    namespace: value(),
    generateName: value(),
    owner: part(),
    labels: part(),
    spec: spec(),
    admitted: value(),
    nodeName: value(),
    phase: value(),
    ready: value(),
    mirror: value(),
    terminating: value(),
    scheduledAt: value(),
    disruptionReason: value(),
  } satisfies Record<Exclude<keyof PodRecord, 'details'>, unknown> as PodRecord;
  const [constraints, details] = [part(), part()];
  if (constraints) Object.assign(pod.spec, { constraints });
  return details ? Object.assign(pod, { details }) : pod;
}
