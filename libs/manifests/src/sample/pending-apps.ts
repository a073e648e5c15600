import { anyGpu, batchTier, deployment, ml, pinnedTo, statefulSet, tiny, withGpus } from './app-parts';

/** One letter too many in a key. */
export const embedder = deployment(
  'ml/embedder',
  {},
  {
    tolerations: [{ ...anyGpu, key: 'nvidia.com/gpus' }, ml],
    podSpec: pinnedTo('gpu'),
    requests: withGpus(1),
    pending: {
      minutes: 95,
      message:
        "0/36 nodes are available: 13 node(s) had untolerated taint(s), 23 node(s) didn't match Pod's node affinity/selector.",
    },
  },
);

/** No batch node has memory left for a fourth. */
export const indexer = deployment(
  'data/indexer',
  { 'batch-02': 1, 'batch-03': 1, 'batch-04': 1 },
  {
    tolerations: [batchTier],
    podSpec: pinnedTo('batch'),
    requests: { cpu: '2', memory: '80Gi' },
    pending: {
      minutes: 26,
      message:
        "0/36 nodes are available: 23 node(s) didn't match Pod's node affinity/selector, 4 Insufficient memory, 9 node(s) had untolerated taint(s).",
    },
  },
);

/** Four replicas that refuse to share a zone, in three zones. */
export const sessions = deployment(
  'auth/sessions',
  { general: 3 },
  {
    antiAffinity: 'zone',
    managedBy: 'argo',
    pending: {
      minutes: 48,
      message:
        "0/36 nodes are available: 13 node(s) had untolerated taint(s), 23 node(s) didn't match pod anti-affinity rules.",
    },
  },
);

/** It waits for the empty pool to grow. */
export const transcoder = deployment(
  'media/transcoder',
  {},
  {
    tolerations: [{ key: 'dedicated', operator: 'Equal', value: 'burst', effect: 'NoSchedule' }],
    podSpec: pinnedTo('burst'),
    requests: { cpu: '6', memory: '8Gi' },
    pending: {
      minutes: 1,
      message:
        "0/36 nodes are available: 13 node(s) had untolerated taint(s), 23 node(s) didn't match Pod's node affinity/selector.",
    },
  },
);

/** Its data is on the node under maintenance. */
export const queue = statefulSet(
  'payments/queue',
  {},
  {
    volume: 'local',
    managedBy: 'helm',
    pending: {
      minutes: 12,
      volumeOn: 'general-07',
      message:
        "0/27 nodes are available: 1 node(s) were unschedulable, 11 node(s) had untolerated taint(s), 15 node(s) didn't match PersistentVolume's node affinity.",
    },
  },
);

/** The pool's two tainted nodes count as empty domains, so no other node may take a second replica. */
export const edgeCache = deployment(
  'ingress/edge-cache',
  { general: 10 },
  {
    spread: 'node',
    podSpec: pinnedTo('general'),
    requests: tiny,
    pending: {
      minutes: 12,
      message:
        "0/27 nodes are available: 1 node(s) were unschedulable, 10 node(s) didn't match pod topology spread constraints, 11 node(s) had untolerated taint(s), 5 node(s) didn't match Pod's node affinity/selector.",
    },
  },
);
