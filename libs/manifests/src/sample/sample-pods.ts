import type { Toleration } from '@taintdeck/scheduling';
import { gvisor } from './apps';
import { topologyKeys, type App, type KubernetesObject } from './blueprint';
import { suffixOf, type ObjectStamp } from './object-stamp';
import type { SampleNode } from './sample-nodes';
import { claimNameOf } from './sample-volumes';

function topologyRules({ name, antiAffinity, spread }: App): object {
  const labelSelector = { matchLabels: { app: name } };
  const apart = antiAffinity && [{ labelSelector, topologyKey: topologyKeys[antiAffinity] }];
  return {
    ...(apart && {
      affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: apart } },
    }),
    ...(spread && {
      topologySpreadConstraints: [
        { labelSelector, topologyKey: topologyKeys[spread], maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' },
      ],
    }),
  };
}

export function podSpecOf(app: App): Record<string, unknown> {
  const gpus = app.requests['nvidia.com/gpu'];
  const resources = { requests: app.requests, ...(gpus && { limits: { 'nvidia.com/gpu': gpus } }) };
  return {
    containers: [{ name: app.name, image: `example.com/${app.namespace}/${app.name}:1`, resources }],
    ...(app.tolerations && { tolerations: app.tolerations }),
    ...((app.kind === 'Job' || app.kind === 'CronJob') && { restartPolicy: 'Never' }),
    ...topologyRules(app),
    ...app.podSpec,
  };
}

const exists = (condition: string, effect: string): Toleration => ({
  key: `node.kubernetes.io/${condition}`,
  operator: 'Exists',
  effect,
});

/** The tolerations as stored, after the DaemonSet controller and admission have added theirs. */
function storedTolerations(app: App): Toleration[] {
  const declared = app.tolerations ?? [];
  const outages = ['not-ready', 'unreachable'].map((condition) => exists(condition, 'NoExecute'));
  if (app.kind === 'DaemonSet') {
    const conditions = ['disk-pressure', 'memory-pressure', 'pid-pressure', 'unschedulable'];
    if (app.podSpec?.hostNetwork) conditions.push('network-unavailable');
    return [...declared, ...outages, ...conditions.map((condition) => exists(condition, 'NoSchedule'))];
  }
  const covered = declared.some(({ key, effect }) => !key && (!effect || effect === 'NoExecute'));
  return [
    ...declared,
    ...(covered ? [] : outages.map((outage) => ({ ...outage, tolerationSeconds: 300 }))),
    ...(app.podSpec?.runtimeClassName ? gvisor.tolerations : []),
  ];
}

const pinnedToNode = (nodeName: string): object => ({
  nodeAffinity: {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: [nodeName] }] }],
    },
  },
});

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }: KubernetesObject): object[] => [
  { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true },
];

interface PodPlace {
  readonly owner: KubernetesObject | null;
  readonly labels: object;
  readonly index: number;
  /** Null for a Pending pod. */
  readonly node: SampleNode | null;
}

export function samplePod(app: App, place: PodPlace, stamp: ObjectStamp): KubernetesObject {
  const { owner, labels, index, node } = place;
  const nodeName = node?.object.metadata.name;
  const generateName = `${owner?.metadata.name ?? ''}-`;
  const suffix = app.kind === 'StatefulSet' ? index : suffixOf(`${generateName}${index}${nodeName ?? ''}`, 5);
  const shortLived = app.tolerations?.some(({ key, tolerationSeconds }) => !key && tolerationSeconds);
  const usualAge = app.podAgeMinutes ?? (shortLived ? 2 : 95 + index * 2);
  const ageMinutes = node ? Math.min(usualAge, node.ageMinutes) : (app.pending?.minutes ?? usualAge);
  const lastTransitionTime = stamp.minutesAgo(ageMinutes);
  const conditions = node
    ? [
        { type: 'PodScheduled', status: 'True', lastTransitionTime },
        { type: 'Ready', status: node.unreachable ? 'False' : 'True', lastTransitionTime },
      ]
    : [
        {
          type: 'PodScheduled',
          status: 'False',
          reason: 'Unschedulable',
          message: app.pending?.message,
          lastTransitionTime,
        },
      ];

  return stamp.stored('v1', 'Pod', ageMinutes, {
    metadata: {
      name: owner ? `${generateName}${suffix}` : app.name,
      namespace: app.namespace,
      labels,
      ...(owner && { generateName, ownerReferences: ownedBy(owner) }),
      ...(node?.unreachable && app.kind !== 'DaemonSet' && { deletionTimestamp: stamp.minutesAgo(35) }),
    },
    spec: {
      ...podSpecOf(app),
      ...(app.podSpec?.runtimeClassName !== undefined && { nodeSelector: gvisor.nodeSelector }),
      ...(app.kind === 'DaemonSet' && nodeName && { affinity: pinnedToNode(nodeName) }),
      ...(nodeName && { nodeName }),
      ...(app.volume && {
        volumes: [{ name: 'data', persistentVolumeClaim: { claimName: claimNameOf(app, index) } }],
      }),
      tolerations: storedTolerations(app),
    },
    status: { phase: nodeName ? 'Running' : 'Pending', conditions },
  });
}
