import type { checkManifests, DraftOf } from '@taintdeck/contract';
import type { Snapshot, VisibleCluster } from '@taintdeck/fleet';
import { placeOf, type Manifests } from '@taintdeck/manifests';
import {
  controllerKinds,
  compareCodeUnits,
  fitsNow,
  introducedSteps,
  quoting,
  reason,
  schedulableOn,
  subjectOf,
  type FindingOptions,
  type Introduced,
  type Reason,
  type Steps,
  type Subject,
} from '@taintdeck/scheduling';
import { namespaceOf, withinScope } from './within-scope';

type Reply = DraftOf<typeof checkManifests>;
type Workloads = Reply['workloads'];

export interface ClusterCheck extends Pick<Reply, 'findings' | 'workloads'> {
  readonly cluster: Reply['clusters'][number];
}

export interface Request {
  readonly manifests: Manifests;
  readonly listLimit: number;
}

/** Whatever the files hold, no answer is whole without these. */
const alwaysNeeded: readonly string[] = ['Node', 'Pod', 'Namespace', 'RuntimeClass', ...controllerKinds];

export function uncheckedCluster({ name, health }: VisibleCluster, cause: Reason): ClusterCheck {
  const unknown = [quoting(reason('check_not_read', { cluster: name }), cause)];
  return {
    cluster: { name, observedAt: null, complete: false, unknown, unread: health.unknownKinds, notes: [] },
    findings: [],
    workloads: [],
  };
}

/** One cluster's answer, as its reader may see it. */
export function* clusterCheckSteps(
  cluster: VisibleCluster,
  { state: whole, observedAt, fault }: Snapshot,
  { manifests, listLimit }: Request,
  options: FindingOptions,
): Steps<ClusterCheck> {
  const { name, scope } = cluster;
  const scoped = withinScope(name, scope, whole, manifests.records);
  const introduced = yield* introducedSteps(scoped.live, { ...manifests, records: scoped.records }, options);
  const { state } = introduced;
  const lineOf = (subject: Subject | null): number | null =>
    (subject && placeOf(manifests, state, subject)?.line) ?? null;

  const workloads: Workloads[number][] = [];
  for (const workload of introduced.workloads) {
    yield;
    const allowed = schedulableOn(state, workload);
    const { nodes, notJudged } = fitsNow(state, workload);
    workloads.push({
      cluster: name,
      kind: workload.kind,
      namespace: workload.namespace,
      name: workload.name,
      line: lineOf(workload),
      isNew: introduced.added.has(workload),
      schedulableCount: allowed.length,
      schedulableOn: allowed.slice(0, listLimit).sort(compareCodeUnits),
      fitsNowCount: nodes.length,
      fitsNow: nodes
        .slice(0, listLimit)
        .map((node) => node.name)
        .sort(compareCodeUnits),
      notJudged,
    });
  }
  const findings = introduced.findings
    .filter(({ subject }) => scope.sees(namespaceOf(subject)))
    .map((each) => ({ ...each, cluster: name, poolRule: each.poolRule ?? null, line: lineOf(each.source) }));

  const needed = new Set<unknown>([
    ...alwaysNeeded,
    ...scoped.records.map(({ kind }) => kind),
    ...workloads.flatMap(({ notJudged }) => notJudged.map(({ params }) => params.kind)),
  ]);
  // What a snapshot lacks was left out by whoever made it, as with files that are checked without a server.
  const isSnapshot = cluster.status === 'snapshot';
  const lacking = whole.unreadable.filter((kind) => !isSnapshot && needed.has(kind));
  const others = whole.unreadable.filter((kind) => !lacking.includes(kind));
  const dated = { cluster: name, observedAt: observedAt ?? '' };
  const unknown = [
    fault && quoting(reason('check_stale', dated), fault),
    lacking.length > 0 && reason('check_kinds_unread', { cluster: name, kinds: lacking.join(', ') }),
    ...scoped.unknown,
    !scope.everything && sharedChange(name, introduced),
  ].flatMap((each) => each || []);
  const notes = [
    isSnapshot && reason('check_snapshot', dated),
    others.length > 0 && reason('check_other_kinds_unread', { cluster: name, kinds: others.join(', ') }),
    addedNodes(name, introduced),
    ...scoped.notes,
    ...doubtsAbout(workloads),
  ].flatMap((each) => each || []);
  const complete = unknown.length === 0;
  return {
    cluster: { name, observedAt, complete, unknown, unread: whole.unreadable, notes },
    findings,
    workloads,
  };
}

/** It is told whether or not a hidden workload is harmed, because that would say something of it. */
function sharedChange(cluster: string, { changes }: Introduced): Reason | undefined {
  const change = changes.find(({ before }) => before && namespaceOf(subjectOf(before)) === null);
  return (
    change && reason('check_shared_hidden', { cluster, kind: change.after.kind, name: change.after.name })
  );
}

/** An old dump of nodes among the files could give a workload a place that it does not have. */
function addedNodes(cluster: string, { changes }: Introduced): Reason | undefined {
  const added = changes.filter(({ before, after }) => !before && after.kind === 'Node');
  return added[0] && reason('check_nodes_added', { cluster, name: added[0].after.name, count: added.length });
}

/** A kind that cannot be read is named once for the whole cluster. */
function doubtsAbout(workloads: Workloads): Reason[] {
  return workloads.flatMap(({ cluster, kind, namespace, name, notJudged }) =>
    notJudged
      .filter(({ code }) => code !== 'unjudged_kind')
      .map((doubt) => quoting(reason('check_not_judged', { cluster, kind, namespace, name }), doubt)),
  );
}
