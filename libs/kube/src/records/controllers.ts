import type { ControllerKind, ControllerRecord, JobProgress } from '@taintdeck/scheduling';
import { count, fields, fieldsAt, items, stringMap, text, type Fields } from './fields';
import type { Interner } from './interner';
import {
  findCondition,
  readFieldManager,
  readIdentity,
  readMarkers,
  readNamespace,
  readOwner,
} from './metadata';
import { readPlacementSpec } from './placement-spec';

const defaultBackoffLimit = 6;

export function templatePath(kind: ControllerKind): readonly string[] {
  return kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec', 'template'] : ['spec', 'template'];
}

export function slimController(kind: ControllerKind, object: Fields, interner: Interner): ControllerRecord {
  const metadata = fields(object.metadata);
  const spec = fields(object.spec);
  const namespace = interner.string(readNamespace(metadata));
  const template = fieldsAt(object, ...templatePath(kind));
  const podSpec = fields(template.spec);
  return {
    kind,
    ...readIdentity(kind, metadata, namespace),
    namespace,
    owner: interner.owner(readOwner(metadata)),
    template: interner.spec(readPlacementSpec(podSpec, text(podSpec.nodeName))),
    templateLabels: interner.labels(stringMap(fields(template.metadata).labels)),
    replicas: readReplicas(kind, spec),
    paused: spec.paused === true || spec.suspend === true,
    updateStrategy: interner.string(readUpdateStrategy(kind, spec)),
    partition: count(fieldsAt(spec, 'updateStrategy', 'rollingUpdate').partition) ?? 0,
    job: kind === 'Job' ? interner.part(readJobProgress(spec, fields(object.status))) : null,
    markers: interner.labels(readMarkers(metadata.labels, metadata.annotations)),
    fieldManager: interner.string(readFieldManager(metadata, [...templatePath(kind), 'spec'], 'tolerations')),
  };
}

function readReplicas(kind: ControllerKind, spec: Fields): number | null {
  if (kind === 'DaemonSet' || kind === 'CronJob') return null;
  return count(kind === 'Job' ? spec.parallelism : spec.replicas) ?? 1;
}

function readUpdateStrategy(kind: ControllerKind, spec: Fields): string | null {
  if (kind !== 'Deployment' && kind !== 'StatefulSet' && kind !== 'DaemonSet') return null;
  return text(fields(kind === 'Deployment' ? spec.strategy : spec.updateStrategy).type) ?? 'RollingUpdate';
}

function readJobProgress(spec: Fields, status: Fields): JobProgress {
  const backoffLimit = count(spec.backoffLimit) ?? count(spec.backoffLimitPerIndex) ?? defaultBackoffLimit;
  // The first rule that matches a failed pod decides.
  const disruptionRule = items(fields(spec.podFailurePolicy).rules).find((rule) =>
    items(fields(rule).onPodConditions)
      .map(fields)
      .some((pattern) => pattern.type === 'DisruptionTarget' && (pattern.status ?? 'True') === 'True'),
  );
  return {
    started: text(status.startTime) !== null,
    finished: ['Complete', 'Failed'].some((type) => findCondition(status, type).status === 'True'),
    retriesLeft: Math.max(0, backoffLimit - (count(status.failed) ?? 0)),
    ignoresDisruption: fields(disruptionRule).action === 'Ignore',
  };
}
