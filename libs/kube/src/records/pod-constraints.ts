import type {
  HostPort,
  InlineDisk,
  PodAffinityTerm,
  PodConstraints,
  PodVolume,
  SpreadConstraint,
} from '@taintdeck/scheduling';
import { count, fields, fieldsAt, items, text, texts, withoutDefaults, type Fields } from './fields';
import { readLabelSelector } from './node-rules';
import { readClaimSpec } from './storage';

export const required = 'requiredDuringSchedulingIgnoredDuringExecution';

export function readPodConstraints(podSpec: Fields): PodConstraints {
  const schedulerName = text(podSpec.schedulerName);
  const priority = count(podSpec.priority);
  return withoutDefaults<PodConstraints>({
    schedulerName: schedulerName === 'default-scheduler' ? null : schedulerName,
    schedulingGates: items(podSpec.schedulingGates).map((gate) => text(fields(gate).name) ?? ''),
    priority: priority === 0 ? null : priority,
    priorityClassName: text(podSpec.priorityClassName),
    neverPreempts: podSpec.preemptionPolicy === 'Never',
    hostPorts: readHostPorts(podSpec),
    podAffinity: requiredTerms(podSpec, 'podAffinity').map(readAffinityTerm),
    podAntiAffinity: requiredTerms(podSpec, 'podAntiAffinity').map(readAffinityTerm),
    spread: items(podSpec.topologySpreadConstraints).filter(isHardSpread).map(readSpread),
    volumes: items(podSpec.volumes)
      .map(readVolume)
      .filter((volume) => volume !== null),
  });
}

export function requiredTerms(podSpec: Fields, rule: 'podAffinity' | 'podAntiAffinity'): readonly unknown[] {
  return items(fields(fields(podSpec.affinity)[rule])[required]);
}

export function isHardSpread(constraint: unknown): boolean {
  return fields(constraint).whenUnsatisfiable !== 'ScheduleAnyway';
}

function readHostPorts(podSpec: Fields): HostPort[] {
  const sidecars = items(podSpec.initContainers).filter((each) => fields(each).restartPolicy === 'Always');
  const held: HostPort[] = [];
  for (const container of [...sidecars, ...items(podSpec.containers)])
    for (const declared of items(fields(container).ports)) {
      const { hostPort, containerPort, protocol, hostIP } = fields(declared);
      const asked = count(hostPort) ?? 0;
      const port = asked === 0 && podSpec.hostNetwork === true ? (count(containerPort) ?? 0) : asked;
      if (port > 0) held.push({ port, protocol: text(protocol) ?? 'TCP', ip: text(hostIP) ?? '0.0.0.0' });
    }
  return held;
}

function readAffinityTerm(item: unknown): PodAffinityTerm {
  const term = fields(item);
  return {
    topologyKey: text(term.topologyKey) ?? '',
    selector: readLabelSelector(term.labelSelector),
    ...withoutDefaults<PodAffinityTerm>({
      namespaces: texts(term.namespaces),
      namespaceSelector: readLabelSelector(term.namespaceSelector),
      matchLabelKeys: texts(term.matchLabelKeys),
      mismatchLabelKeys: texts(term.mismatchLabelKeys),
    }),
  };
}

function readSpread(item: unknown): SpreadConstraint {
  const constraint = fields(item);
  const minDomains = count(constraint.minDomains);
  return {
    topologyKey: text(constraint.topologyKey) ?? '',
    maxSkew: count(constraint.maxSkew) ?? 1,
    selector: readLabelSelector(constraint.labelSelector),
    ...withoutDefaults<SpreadConstraint>({
      minDomains: minDomains === 1 ? null : minDomains,
      matchLabelKeys: texts(constraint.matchLabelKeys),
      ignoresAffinity: constraint.nodeAffinityPolicy === 'Ignore',
      honorsTaints: constraint.nodeTaintsPolicy === 'Honor',
    }),
  };
}

function readVolume(item: unknown): PodVolume | null {
  const volume = fields(item);
  const name = text(volume.name) ?? '';
  if (volume.persistentVolumeClaim != null)
    return { type: 'claim', name, claimName: text(fields(volume.persistentVolumeClaim).claimName) ?? '' };
  if (volume.ephemeral != null)
    return {
      type: 'ephemeral',
      name,
      spec: readClaimSpec(fieldsAt(volume, 'ephemeral', 'volumeClaimTemplate')),
    };
  return readInlineDisk(name, volume);
}

const diskNames: readonly (readonly [source: string, nameOf: (disk: Fields) => string | null])[] = [
  ['awsElasticBlockStore', (disk) => text(disk.volumeID)],
  ['gcePersistentDisk', (disk) => text(disk.pdName)],
  ['iscsi', (disk) => text(disk.iqn)],
  ['rbd', (disk) => `${text(disk.pool) ?? 'rbd'}/${text(disk.image) ?? ''}`],
];

function readInlineDisk(name: string, volume: Fields): InlineDisk | null {
  for (const [source, nameOf] of diskNames) {
    if (volume[source] == null) continue;
    const disk = fields(volume[source]);
    const shareable = source !== 'awsElasticBlockStore' && disk.readOnly === true;
    return { type: 'disk', name, id: `${source}/${nameOf(disk) ?? ''}`, shareable };
  }
  return null;
}
