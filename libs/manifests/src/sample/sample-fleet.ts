import { Interner, slim } from '@taintdeck/kube/records';
import { recordKinds, type ClusterRecord, type Labels } from '@taintdeck/scheduling';
import { gvisor } from './apps';
import type { App, Blueprint, KubernetesObject } from './blueprint';
import { blueprints } from './blueprints';
import { ObjectStamp } from './object-stamp';
import { sampleNodePool, sampleNodes, type SampleNode } from './sample-nodes';
import { sampleStorageClasses, sampleVolume } from './sample-volumes';
import { sampleWorkload } from './sample-workloads';

export interface SampleCluster {
  readonly name: string;
  readonly labels: Labels;
  readonly objects: readonly KubernetesObject[];
}

/** Deals pods out in turn over each pool, carrying on from where the last app stopped. */
function dealer(nodes: readonly SampleNode[]): (app: App) => SampleNode[] {
  const dealt = new Map<string, number>();
  return (app) =>
    Object.entries(app.runs).flatMap(([place, count]) => {
      const open = nodes.filter(
        (node) => node.shortName === place || (node.pool === place && (node.usual || count === 'every-node')),
      );
      if (count === 'every-node') return open;
      const byZone = app.spread === 'zone' || app.antiAffinity === 'zone';
      const chosen: SampleNode[] = [];
      const podsBeside = ({ zone }: SampleNode): number => chosen.filter((node) => node.zone === zone).length;
      let turn = dealt.get(place) ?? 0;
      while (chosen.length < count) {
        const node = open[turn++ % open.length];
        if (!node) throw new Error(`The sample has no node for ${place}.`);
        if (!byZone || podsBeside(node) === Math.min(...open.map(podsBeside))) chosen.push(node);
      }
      dealt.set(place, turn);
      return chosen;
    });
}

function objectsOf(blueprint: Blueprint, stamp: ObjectStamp): KubernetesObject[] {
  const nodes = sampleNodes(blueprint, stamp);
  const deal = dealer(nodes);
  const ageMinutes = 60 * 24 * 60;
  const namespaces = new Set(blueprint.apps.map(({ namespace }) => namespace));
  return [
    ...nodes.map((node) => node.object),
    ...(blueprint.emptyPools ?? []).map((pool) => sampleNodePool(pool, stamp)),
    ...[...namespaces].map((name) => stamp.stored('v1', 'Namespace', ageMinutes, { metadata: { name } })),
    ...sampleStorageClasses(stamp),
    stamp.stored('node.k8s.io/v1', 'RuntimeClass', ageMinutes, {
      metadata: { name: 'gvisor' },
      handler: 'runsc',
      scheduling: gvisor,
    }),
    ...blueprint.apps.flatMap((app) => {
      const running = deal(app);
      const homes = [...running, ...nodes.filter(({ shortName }) => shortName === app.pending?.volumeOn)];
      return [
        ...homes.flatMap((node, ordinal) => sampleVolume(app, ordinal, node, stamp)),
        ...sampleWorkload(app, running, stamp),
      ];
    }),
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
