import type {
  ClaimRecord,
  ClaimSpec,
  CsiDriverRecord,
  CsiNodeRecord,
  StorageClassRecord,
  VolumeAttachmentRecord,
  VolumeRecord,
} from '@taintdeck/scheduling';
import {
  count,
  fields,
  fieldsAt,
  items,
  stringMap,
  text,
  texts,
  withoutDefaults,
  type Fields,
} from './fields';
import { csiDriverOfProvisioner, csiSourceOf, withCsiTopology } from './in-tree-volumes';
import type { Interner } from './interner';
import { readIdentity, readNamespace } from './metadata';
import { readLabelSelector, readResources, readSelectorTerms } from './node-rules';

const defaultClassAnnotations = [
  'storageclass.kubernetes.io/is-default-class',
  'storageclass.beta.kubernetes.io/is-default-class',
];

/** Of a claim, or of a template for one. */
export function readClaimSpec(claim: Fields): ClaimSpec {
  const spec = fields(claim.spec);
  return {
    storageClass: readStorageClass(claim),
    accessModes: texts(spec.accessModes),
    bytes: readResources(fields(spec.resources).requests).storage ?? 0,
    ...withoutDefaults<ClaimSpec>({
      block: spec.volumeMode === 'Block',
      selector: readLabelSelector(spec.selector),
      attributesClass: text(spec.volumeAttributesClassName),
    }),
  };
}

function readStorageClass(object: Fields): string | null {
  const annotated = fieldsAt(object, 'metadata', 'annotations')['volume.beta.kubernetes.io/storage-class'];
  const name = annotated ?? fields(object.spec).storageClassName;
  return name == null ? null : (text(name) ?? '');
}

export function slimClaim(claim: Fields, interner: Interner): ClaimRecord {
  const metadata = fields(claim.metadata);
  const annotations = fields(metadata.annotations);
  const namespace = interner.string(readNamespace(metadata));
  const phase = text(fields(claim.status).phase);
  const volumeName = text(fields(claim.spec).volumeName);
  const bound = volumeName !== null && 'pv.kubernetes.io/bind-completed' in annotations;
  return {
    kind: 'PersistentVolumeClaim',
    ...readIdentity('PersistentVolumeClaim', metadata, namespace),
    namespace,
    spec: interner.part(readClaimSpec(claim)),
    volumeName,
    bound,
    stored: bound || (text(metadata.uid) ?? text(metadata.resourceVersion) ?? phase) !== null,
    unusable: phase === 'Lost' || text(metadata.deletionTimestamp) !== null,
    selectedNode: bound ? null : interner.string(text(annotations['volume.kubernetes.io/selected-node'])),
  };
}

export function slimVolume(volume: Fields, interner: Interner): VolumeRecord {
  const metadata = fields(volume.metadata);
  const spec = fields(volume.spec);
  const { required } = fields(spec.nodeAffinity);
  const terms = required == null ? null : readSelectorTerms(fields(required).nodeSelectorTerms);
  const claim = fields(spec.claimRef);
  const csi = csiSourceOf(spec);
  return {
    kind: 'PersistentVolume',
    ...readIdentity('PersistentVolume', metadata, ''),
    labels: interner.labels(stringMap(metadata.labels)),
    nodeAffinity: interner.part(terms && withCsiTopology(spec, terms)),
    storageClass: interner.string(readStorageClass(volume) ?? ''),
    accessModes: interner.part(texts(spec.accessModes)),
    bytes: readResources(spec.capacity).storage ?? 0,
    claim: spec.claimRef == null ? null : `${readNamespace(claim)}/${text(claim.name) ?? ''}`,
    available: (text(fields(volume.status).phase) ?? 'Available') === 'Available',
    terminating: text(metadata.deletionTimestamp) !== null,
    csi: csi && { driver: interner.string(csi.driver), handle: csi.handle },
    ...withoutDefaults<VolumeRecord>({
      block: spec.volumeMode === 'Block',
      attributesClass: interner.string(text(spec.volumeAttributesClassName)),
    }),
  };
}

export function slimStorageClass(storageClass: Fields): StorageClassRecord {
  const metadata = fields(storageClass.metadata);
  const terms = items(storageClass.allowedTopologies).map((term) => ({
    matchExpressions: items(fields(term).matchLabelExpressions).map((expression) => ({
      ...fields(expression),
      operator: 'In',
    })),
  }));
  return {
    kind: 'StorageClass',
    ...readIdentity('StorageClass', metadata, ''),
    provisioner: csiDriverOfProvisioner(text(storageClass.provisioner) ?? ''),
    waitsForConsumer: storageClass.volumeBindingMode === 'WaitForFirstConsumer',
    allowedTopologies: readSelectorTerms(terms),
    isDefault: defaultClassAnnotations.some((key) => text(fields(metadata.annotations)[key]) === 'true'),
  };
}

export function slimCsiNode(csiNode: Fields, interner: Interner): CsiNodeRecord {
  const limits = items(fields(csiNode.spec).drivers).flatMap((driver) => {
    const limit = count(fieldsAt(driver, 'allocatable').count);
    return limit === null ? [] : [[text(fields(driver).name) ?? '', limit] as const];
  });
  return {
    kind: 'CSINode',
    ...readIdentity('CSINode', fields(csiNode.metadata), ''),
    attachLimits: interner.part(Object.fromEntries(limits)),
  };
}

export function slimCsiDriver(driver: Fields): CsiDriverRecord {
  return {
    kind: 'CSIDriver',
    ...readIdentity('CSIDriver', fields(driver.metadata), ''),
    storageCapacity: fields(driver.spec).storageCapacity === true,
  };
}

export function slimAttachment(attachment: Fields, interner: Interner): VolumeAttachmentRecord {
  const spec = fields(attachment.spec);
  return {
    kind: 'VolumeAttachment',
    ...readIdentity('VolumeAttachment', fields(attachment.metadata), ''),
    nodeName: interner.string(text(spec.nodeName) ?? ''),
    volumeName: text(fields(spec.source).persistentVolumeName),
  };
}
