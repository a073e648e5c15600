import type { App, KubernetesObject } from './blueprint';
import { suffixOf, type ObjectStamp } from './object-stamp';
import type { SampleNode } from './sample-nodes';
import { ownedBy, podSpecOf, samplePod } from './sample-pods';
import { claimSpecOf } from './sample-volumes';

const ageMinutes = 23 * 24 * 60;

function managerMarks({ managedBy, kind, namespace, name }: App): { labels?: object; annotations?: object } {
  if (managedBy === 'helm') {
    return {
      labels: { 'app.kubernetes.io/managed-by': 'Helm' },
      annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace },
    };
  }
  const trackingId = `${namespace}:apps/${kind}:${namespace}/${name}`;
  return managedBy === 'argo' ? { annotations: { 'argocd.argoproj.io/tracking-id': trackingId } } : {};
}

/** The app's controllers, the top-most first, and the labels that its pods carry. */
function controllersOf(
  app: App,
  replicas: number,
  stamp: ObjectStamp,
): { controllers: KubernetesObject[]; labels: object } {
  const { kind, namespace, name } = app;
  const labels = { app: name };
  const specFor = (matchLabels: object): { selector: object; template: object } => ({
    selector: { matchLabels },
    template: { metadata: { labels: matchLabels }, spec: podSpecOf(app) },
  });
  const { selector, template } = specFor(labels);
  const top = (apiVersion: string, spec: object, status: object = {}): KubernetesObject =>
    stamp.stored(apiVersion, kind, kind === 'Job' ? 100 : ageMinutes, {
      metadata: { name, namespace, ...managerMarks(app) },
      spec: { ...spec, ...app.spec },
      status,
    });

  switch (kind) {
    case 'Pod':
      return { labels, controllers: [] };
    case 'DaemonSet':
      return { labels, controllers: [top('apps/v1', { selector, template })] };
    case 'StatefulSet': {
      const claims = app.volume && {
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpecOf(app.volume) }],
      };
      return {
        labels,
        controllers: [top('apps/v1', { replicas, serviceName: name, selector, template, ...claims })],
      };
    }
    case 'Job': {
      const status = { active: replicas, startTime: stamp.minutesAgo(100) };
      const spec = { parallelism: replicas, completions: replicas, template };
      return { labels, controllers: [top('batch/v1', spec, status)] };
    }
    case 'CronJob': {
      const spec = {
        schedule: '30 2 * * *',
        concurrencyPolicy: 'Forbid',
        jobTemplate: { spec: { template } },
      };
      return { labels, controllers: [top('batch/v1', spec)] };
    }
    case 'Deployment': {
      const deployment = top('apps/v1', { replicas, selector, template });
      const hash = suffixOf(deployment.metadata.uid, 9);
      const hashed = { ...labels, 'pod-template-hash': hash };
      const replicaSet = stamp.stored('apps/v1', 'ReplicaSet', ageMinutes, {
        metadata: {
          name: `${name}-${hash}`,
          namespace,
          labels: hashed,
          ownerReferences: ownedBy(deployment),
        },
        spec: { replicas, ...specFor(hashed) },
      });
      return { labels: hashed, controllers: [deployment, replicaSet] };
    }
  }
}

function budgetOf(app: App, healthy: number, stamp: ObjectStamp): KubernetesObject[] {
  const { name, namespace, minAvailable } = app;
  if (minAvailable === undefined) return [];
  const budget = stamp.stored('policy/v1', 'PodDisruptionBudget', ageMinutes, {
    metadata: { name, namespace, generation: 1 },
    spec: { minAvailable, selector: { matchLabels: { app: name } } },
    status: {
      observedGeneration: 1,
      disruptionsAllowed: healthy - minAvailable,
      currentHealthy: healthy,
      desiredHealthy: minAvailable,
      expectedPods: healthy,
    },
  });
  return [budget];
}

/** An app's controllers, its pods on the given nodes, and its budget. */
export function sampleWorkload(
  app: App,
  nodes: readonly SampleNode[],
  stamp: ObjectStamp,
): KubernetesObject[] {
  const places = app.pending ? [...nodes, null] : nodes;
  const { controllers, labels } = controllersOf(app, places.length, stamp);
  const owner = controllers.at(-1) ?? null;
  return [
    ...controllers,
    ...places.map((node, index) => samplePod(app, { owner, labels, index, node }, stamp)),
    ...budgetOf(app, nodes.length, stamp),
  ];
}
