import {
  fields,
  flag,
  freeText,
  identifier,
  integer,
  listOf,
  mapOf,
  oneOf,
  quantity,
  text,
  unlessStored,
} from './checks';
import { metadata, object } from './metadata-shape';
import { labelSelector, nodeSelector } from './selector-shapes';

const common = {
  accessModes: listOf(oneOf('ReadWriteOnce', 'ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOncePod')),
  storageClassName: identifier,
  volumeMode: oneOf('Filesystem', 'Block'),
  volumeAttributesClassName: identifier,
};

const claimSpec = fields({
  ...common,
  resources: fields({ requests: mapOf(quantity) }),
  selector: unlessStored(labelSelector),
  volumeName: freeText,
});

/** An API server stores a StatefulSet's without checking them. */
export const claimTemplate = unlessStored(fields({ metadata, spec: claimSpec }));

const topologyTerm = fields(
  {
    matchLabelExpressions: listOf(
      fields({ key: text, values: listOf(text) }, { complete: true, required: ['key', 'values'] }),
    ),
  },
  { complete: true },
);

export const storageShapes = {
  PersistentVolumeClaim: object({ spec: claimSpec }),
  PersistentVolume: object({
    spec: fields({
      ...common,
      capacity: mapOf(quantity),
      nodeAffinity: fields({ required: nodeSelector }, { complete: true, required: ['required'] }),
      claimRef: fields({ namespace: freeText, name: freeText }),
      csi: fields({ driver: text, volumeHandle: freeText }),
    }),
  }),
  StorageClass: object(
    {
      provisioner: text,
      volumeBindingMode: oneOf('Immediate', 'WaitForFirstConsumer'),
      allowedTopologies: listOf(topologyTerm),
    },
    'provisioner',
  ),
  CSINode: object({
    spec: fields({ drivers: listOf(fields({ name: text, allocatable: fields({ count: integer }) })) }),
  }),
  CSIDriver: object({ spec: fields({ storageCapacity: flag }) }),
  VolumeAttachment: object({
    spec: fields({ nodeName: identifier, source: fields({ persistentVolumeName: identifier }) }),
  }),
};
