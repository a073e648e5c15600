import type { Cluster, ClusterAdmission } from '@taintdeck/contract';
import { headerRow, section, table } from '../terminal/table';
import type { Line, Tone } from '../terminal/terminal';
import { duration, subjectName } from '../terminal/wording';

const tones = new Map<string, Tone>([
  ['live', 'green'],
  ['syncing', 'yellow'],
  ['unreachable', 'red'],
  ['not-recording', 'red'],
]);

function problemOf(cluster: Cluster): string {
  const { status, error, unreadable, unknownKinds, slow, setAside, sameAs, awaitsLabels } = cluster;
  if (error) return error.message;
  if (sameAs.length > 0) return `The same cluster is also here as ${sameAs.join(', ')}. Keep one.`;
  if (setAside.length > 0)
    return `History lacks the latest change of ${setAside.map(subjectName).join(', ')}.`;
  if (unreadable.length > 0) return `Cannot read ${unreadable.map(({ kind }) => kind).join(', ')}.`;
  if (status === 'snapshot' && unknownKinds.length > 0) return `Does not show ${unknownKinds.join(', ')}.`;
  if (awaitsLabels) return 'Until it is labelled, the approval rules that select by label all hold here.';
  return slow ? 'Its API server answers slowly.' : '';
}

export function clusterLines(clusters: readonly Cluster[]): Line[] {
  const rows = clusters.map((cluster) => {
    const { name, status, observedAt, nodeCount, podCount, labels, unknownKinds } = cluster;
    return [
      name,
      { text: status, tone: tones.get(status) },
      observedAt === null
        ? '-'
        : duration(Math.max(0, Math.round((Date.now() - Date.parse(observedAt)) / 1000))),
      observedAt === null ? '?' : String(nodeCount),
      observedAt === null || unknownKinds.includes('Pod') ? '?' : String(podCount),
      Object.entries(labels)
        .map(([key, value]) => `${key}=${value}`)
        .join(',') || '-',
      problemOf(cluster),
    ];
  });
  return table([headerRow('NAME', 'STATUS', 'DATA AGE', 'NODES', 'PODS', 'LABELS', 'PROBLEM'), ...rows]);
}

/** For an answer about these clusters as they are now. */
export function stalenessNotes(clusters: readonly Cluster[]): string[] {
  return clusters.flatMap(({ name, status, error, observedAt }) => {
    if (status === 'not-recording') return [`${name}: ${error?.message ?? status}`];
    return status === 'unreachable'
      ? [`${name} is unreachable; this is as of ${observedAt ?? 'its last reading'}.`]
      : [];
  });
}

export function unknownHints(clusters: readonly Cluster[]): Line[] {
  if (clusters.every(({ rightsToAdd }) => rightsToAdd === null)) return [];
  return ['"taintdeck clusters show NAME" says which answers are unknown, and which rights to add.'];
}

function sourceOf(source: string, platform: string | null): string {
  if (source === 'setting') return 'set by an admin';
  if (source === 'pods') return 'inferred from live pods';
  if (source === 'platform') return `inferred from the platform, ${platform ?? ''}`;
  if (source === 'namespace') return "inferred from a namespace's annotation";
  return source === 'default' ? 'nothing shows that it is on' : source;
}

/** `admission` is null for a cluster that has not been read. */
export function detailLines(cluster: Cluster, admission: ClusterAdmission | null): Line[] {
  const { unknownAnswers, rightsToAdd } = cluster;
  const plugins = admission?.plugins.map(({ name, on, source }) => [
    name,
    on ? 'on' : 'off',
    sourceOf(source, admission.platform),
  ]);
  const autoscaler = admission?.unseenAutoscaler?.message;
  const rights = rightsToAdd?.trimEnd().split('\n') ?? [];
  return [
    ...clusterLines([cluster]),
    ...section('Admission plugins', plugins ?? []),
    ...section('Autoscaler', autoscaler ? [[autoscaler]] : []),
    ...section(
      'Unknown',
      unknownAnswers.map(({ message }) => [message]),
    ),
    ...section(
      'Rights to add ("taintdeck clusters rights NAME" prints them alone, for kubectl apply)',
      rights.map((line) => [line]),
    ),
  ];
}
