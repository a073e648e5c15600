import { Interner, slim } from './records';
import { stateOf } from '@taintdeck/scheduling';

const collections = {
  Namespace: 'api/v1/namespaces',
  Node: 'api/v1/nodes',
  Pod: 'api/v1/pods',
  PersistentVolume: 'api/v1/persistentvolumes',
  PersistentVolumeClaim: 'api/v1/persistentvolumeclaims',
  Deployment: 'apis/apps/v1/deployments',
  ReplicaSet: 'apis/apps/v1/replicasets',
  StatefulSet: 'apis/apps/v1/statefulsets',
  Job: 'apis/batch/v1/jobs',
  RuntimeClass: 'apis/node.k8s.io/v1/runtimeclasses',
  PriorityClass: 'apis/scheduling.k8s.io/v1/priorityclasses',
  StorageClass: 'apis/storage.k8s.io/v1/storageclasses',
  CSINode: 'apis/storage.k8s.io/v1/csinodes',
  VolumeAttachment: 'apis/storage.k8s.io/v1/volumeattachments',
};

/** The objects as the API server has stored them. */
export async function storedObjects(plane, kinds = Object.keys(collections)) {
  const lists = kinds.map(async (kind) => {
    const { apiVersion, items } = await plane.get(`/${collections[kind]}`);
    return items.map((item) => ({ apiVersion, kind, ...item }));
  });
  return (await Promise.all(lists)).flat();
}

export function stateOfObjects(objects, settings) {
  const interner = new Interner();
  return stateOf(
    objects.map((object) => slim(object.kind, object, interner)),
    settings,
  );
}
