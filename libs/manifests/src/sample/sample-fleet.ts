import { Interner, slim } from '@taintdeck/kube/records';
import { recordKinds, type ClusterRecord, type Labels } from '@taintdeck/scheduling';
import { gvisor } from './apps';
import type { App, Blueprint, KubernetesObject } from './blueprint';
import { blueprints } from './blueprints';
import { ObjectStamp } from './object-stamp';
import { sampleNodes, type SampleNode } from './sample-nodes';
import { sampleWorkload } from './sample-workloads';

export interface SampleCluster {
  readonly name: string;
  readonly labels: Labels;
  readonly objects: readonly KubernetesObject[];
}

/** Deals pods out in turn over each pool, carrying on from where the last app stopped. */
function dealer(nodes: readonly SampleNode[]): (app: App) => string[] {
  const dealt = new Map<string, number>();
  return (app) =>
    Object.entries(app.runs).flatMap(([place, count]) => {
      const names = nodes
        .filter(
          (node) =>
            node.shortName === place || (node.pool === place && (node.usual || count === 'every-node')),
        )
        .map((node) => node.object.metadata.name);
      if (count === 'every-node') return names;
      const first = dealt.get(place) ?? 0;
      dealt.set(place, first + count);
      return Array.from({ length: count }, (_, index) => names[(first + index) % names.length] ?? []).flat();
    });
}

function objectsOf(blueprint: Blueprint, stamp: ObjectStamp): KubernetesObject[] {
  const nodes = sampleNodes(blueprint, stamp);
  const deal = dealer(nodes);
  return [
    ...nodes.map((node) => node.object),
    stamp.stored('node.k8s.io/v1', 'RuntimeClass', 60 * 24 * 60, {
      metadata: { name: 'gvisor' },
      handler: 'runsc',
      scheduling: gvisor,
    }),
    ...blueprint.apps.flatMap((app) => sampleWorkload(app, deal(app), stamp)),
  ];
}

/** Three made-up clusters that show every state of the matrix. Their times are counted back from `now`. */
export function sampleFleet(now: Date): SampleCluster[] {
  const clock = new ObjectStamp('', now);
  return blueprints((minutes) => clock.minutesAgo(minutes)).map((blueprint) => ({
    name: blueprint.name,
    labels: blueprint.labels,
    objects: objectsOf(blueprint, new ObjectStamp(blueprint.name, now)),
  }));
}

export function sampleRecords(cluster: SampleCluster): ClusterRecord[] {
  const interner = new Interner();
  return recordKinds.flatMap((kind) =>
    cluster.objects.filter((object) => object.kind === kind).map((object) => slim(kind, object, interner)),
  );
}
