import { Recorder, type ChangeDraft, type VersionWrite } from '@taintdeck/history';
import { Interner } from '@taintdeck/kube';
import { inSlices, type Clock } from '@taintdeck/platform';
import { recordKinds, type ClusterRecord, type RecordKind } from '@taintdeck/scheduling';
import type { Database } from '@taintdeck/store';
import { recordFormat, type ClusterEntry } from '../directory/cluster-directory';
import { Journal } from '../storage/journal';
import { Mirror } from '../storage/mirror';
import { clusterChange } from './observer';

/** A history that leads up to the records of a cluster that has none yet. */
export interface ImportedPast {
  readonly since: string;
  readonly versions: readonly VersionWrite[];
  readonly changes: readonly ChangeDraft[];
}

export interface Imported {
  readonly records: readonly ClusterRecord[];
  readonly unread: readonly RecordKind[];
  readonly past?: ImportedPast;
}

/** Stores files as a cluster's state. What differs from its last upload is history, dated between the two. */
export async function importSnapshot(
  database: Database,
  clock: Clock,
  cluster: ClusterEntry,
  { records, unread: unknownKinds, past }: Imported,
): Promise<void> {
  const { prisma } = database;
  // Of two uploads at once, the later one shuts the earlier out.
  const { leaseEpoch, observedAt } = await prisma.clusterLease.update({
    where: { clusterId: cluster.id },
    data: { leaseEpoch: { increment: 1 } },
  });
  const lease = { clusterId: cluster.id, clusterName: cluster.name, leaseEpoch };
  const journal = new Journal(database, lease);
  if (past) journal.append({ versions: past.versions, changes: past.changes });
  await journal.flushed();
  const mirror = new Mirror();
  mirror.store.setSettings(cluster.settings);
  mirror.store.setUnreadable(unknownKinds);
  await mirror.restore(prisma, cluster.id, new Interner());
  const recorder = await Recorder.load(prisma, cluster.id, {
    clock,
    append: (entry) => journal.append(entry),
    poolOf: (node) => mirror.poolOf(node),
    state: () => mirror.store.state(),
  });
  for (const kind of recordKinds) {
    const ofKind = records.filter((record) => record.kind === kind);
    await inSlices(mirror.replaceKindSteps(kind, ofKind));
  }

  const counts = mirror.count();
  const state = mirror.store.state();
  const at = recorder.clock.next();
  const baseline = observedAt === null;
  const certainty = { earliestAt: observedAt?.toISOString() ?? null, baseline, watched: false };
  recorder.seeAllNodes(state.nodes, certainty, at);
  recorder.seeAllWorkloads(state, certainty, at);
  recorder.seeRuntimeClasses(state.runtimeClasses, at);
  await mirror.writeBehind(journal);
  await journal.flushed();
  journal.append({
    changes:
      baseline && !past
        ? [clusterChange('baseline', cluster.name, { at, details: { nodes: counts.nodeCount } })]
        : [],
    progress: {
      health: {
        ...cluster.health,
        ...counts,
        format: recordFormat,
        unknownKinds,
        setAside: journal.setAside(),
      },
      podsByNamespace: mirror.store.podsByNamespace(),
      observedAt: at,
      baselineAt: past?.since ?? at,
      workloadsKnown: true,
    },
  });
  await journal.flushed();
}
