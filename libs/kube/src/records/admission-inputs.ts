import type {
  NamespaceRecord,
  PriorityClassRecord,
  ResourceFlavorRecord,
  Toleration,
} from '@taintdeck/scheduling';
import { count, fields, labelList, stringMap, text, type Fields } from './fields';
import { readIdentity } from './metadata';
import { readTolerations } from './node-rules';

export function slimNamespace(namespace: Fields): NamespaceRecord {
  const metadata = fields(namespace.metadata);
  const identity = readIdentity('Namespace', metadata, '');
  const annotations = fields(metadata.annotations);
  // An empty annotation is kept, because it switches the cluster's default off.
  const nodeSelector = annotations['scheduler.alpha.kubernetes.io/node-selector'];
  const projectSelector = annotations['openshift.io/node-selector'];
  const defaultTolerations = tolerationList(annotations['scheduler.alpha.kubernetes.io/defaultTolerations']);
  const allowedTolerations = tolerationList(
    annotations['scheduler.alpha.kubernetes.io/tolerationsWhitelist'],
  );
  return {
    kind: 'Namespace',
    ...identity,
    labels: stringMap({ ...fields(metadata.labels), 'kubernetes.io/metadata.name': identity.name }),
    ...(nodeSelector != null && { nodeSelector: labelList(nodeSelector) }),
    ...(projectSelector != null && { projectSelector: labelList(projectSelector) }),
    ...(defaultTolerations && { defaultTolerations }),
    ...(allowedTolerations && { allowedTolerations }),
  };
}

/** Null for what is no JSON, which the plugin refuses to store on a namespace: it is then switched off. */
function tolerationList(annotation: unknown): Toleration[] | null {
  if (annotation == null) return null;
  try {
    return readTolerations(JSON.parse(text(annotation) ?? '[]'));
  } catch {
    return null;
  }
}

export function slimPriorityClass(priorityClass: Fields): PriorityClassRecord {
  return {
    kind: 'PriorityClass',
    ...readIdentity('PriorityClass', fields(priorityClass.metadata), ''),
    value: count(priorityClass.value) ?? 0,
    globalDefault: priorityClass.globalDefault === true,
    neverPreempts: priorityClass.preemptionPolicy === 'Never',
  };
}

export function slimFlavor(flavor: Fields): ResourceFlavorRecord {
  return {
    kind: 'ResourceFlavor',
    ...readIdentity('ResourceFlavor', fields(flavor.metadata), ''),
    tolerations: readTolerations(fields(flavor.spec).tolerations),
  };
}
