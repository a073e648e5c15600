import { topologyKeys, type App, type KubernetesObject } from './blueprint';
import type { ObjectStamp } from './object-stamp';
import type { SampleNode } from './sample-nodes';

const ageMinutes = 23 * 24 * 60;
const driver = 'ebs.csi.aws.com';
const size = { storage: '100Gi' };
const accessModes = ['ReadWriteOnce'];
const classNames = { zonal: 'gp3', local: 'local-nvme' } as const;

export const claimNameOf = ({ name }: App, ordinal: number): string => `data-${name}-${ordinal}`;

export const claimSpecOf = (volume: keyof typeof classNames): object => ({
  accessModes,
  storageClassName: classNames[volume],
  resources: { requests: size },
});

export function sampleStorageClasses(stamp: ObjectStamp): KubernetesObject[] {
  const provisioners = { [classNames.zonal]: driver, [classNames.local]: 'kubernetes.io/no-provisioner' };
  return Object.entries(provisioners).map(([name, provisioner]) =>
    stamp.stored('storage.k8s.io/v1', 'StorageClass', ageMinutes, {
      metadata: { name },
      provisioner,
      volumeBindingMode: 'WaitForFirstConsumer',
    }),
  );
}

/** One ordinal's claim, and the volume that was bound to it when the pod first ran on `node`. */
export function sampleVolume(
  app: App,
  ordinal: number,
  node: SampleNode,
  stamp: ObjectStamp,
): KubernetesObject[] {
  const { volume, namespace } = app;
  if (!volume) return [];
  const name = claimNameOf(app, ordinal);
  const volumeName = `${namespace}-${name}`;
  const [key, value, source] =
    volume === 'local'
      ? [topologyKeys.node, node.object.metadata.name, { local: { path: `/mnt/nvme/${volumeName}` } }]
      : [topologyKeys.zone, node.zone, { csi: { driver, volumeHandle: `vol-${volumeName}` } }];
  const status = { phase: 'Bound' };
  return [
    stamp.stored('v1', 'PersistentVolume', ageMinutes, {
      metadata: { name: volumeName },
      spec: {
        accessModes,
        capacity: size,
        storageClassName: classNames[volume],
        claimRef: { namespace, name },
        nodeAffinity: {
          required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }] },
        },
        ...source,
      },
      status,
    }),
    stamp.stored('v1', 'PersistentVolumeClaim', ageMinutes, {
      metadata: { name, namespace, annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } },
      spec: { ...claimSpecOf(volume), volumeName },
      status,
    }),
  ];
}
