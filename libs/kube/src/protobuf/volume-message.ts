import { fields } from '../records/fields';
import { boolean, mapOf, message, present, quantity, someOf, string, type Decoder } from './decoders';

export const requirement = message({ key: [1, string], operator: [2, string], values: [3, string, 'list'] });
export const labelSelector = message({
  matchLabels: mapOf(1, string),
  matchExpressions: [2, requirement, 'list'],
});
export const resources = message({ limits: mapOf(1, quantity), requests: mapOf(2, quantity) });

const claimTemplate = message({
  metadata: [1, message({ annotations: someOf(12, 'volume.beta.kubernetes.io/storage-class') })],
  spec: [
    2,
    message({
      accessModes: [1, string, 'list'],
      resources: [2, resources],
      selector: [4, labelSelector],
      storageClassName: [5, string],
      volumeMode: [6, string],
      volumeAttributesClassName: [9, string],
    }),
  ],
});

const source = message(
  {
    hostPath: [1, present],
    emptyDir: [2, present],
    gcePersistentDisk: [3, message({ pdName: [1, string], readOnly: [4, boolean] })],
    awsElasticBlockStore: [4, message({ volumeID: [1, string] })],
    secret: [6, present],
    nfs: [7, present],
    iscsi: [8, message({ iqn: [2, string], readOnly: [6, boolean] })],
    persistentVolumeClaim: [10, message({ claimName: [1, string] })],
    rbd: [11, message({ image: [2, string], pool: [4, string], readOnly: [8, boolean] })],
    downwardAPI: [16, present],
    configMap: [19, present],
    projected: [26, present],
    ephemeral: [29, message({ volumeClaimTemplate: [1, claimTemplate] })],
    image: [30, present],
  },
  (into) => (into.other = {}),
);

const namedSource = message({ name: [1, string], source: [2, source] });

/** JSON has a volume's source inline. */
export const volume: Decoder = (reader) => {
  const { name, source: inline } = namedSource(reader);
  return { ...fields(inline), name };
};
