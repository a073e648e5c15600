import { createHash } from 'node:crypto';
import type { VisibleCluster } from '@taintdeck/fleet';
import { formatTaint, taintsMissingFrom, type Reason, type Taint } from '@taintdeck/scheduling';
import type { Transaction } from '@taintdeck/store';
import type { FoundChange } from './change-search';
import { evictionsUnknown } from './change-views';
import { readLandings } from './landing-views';
import { readOutsideChanges, type OutsideChange } from './outside-changes';
import type { Routine } from './routine';

/** Outside changes fold only with those of the same `key`. A sweep is one edit of many nodes, as by `kubectl taint -l`. */
export interface Likeness {
  readonly kind: Routine | 'sweep';
  readonly key: string;
}

/** By id. It does not depend on a filter or a page, so a fold opens to what it counted. */
export async function readLikenesses(
  client: Transaction,
  clusters: readonly VisibleCluster[],
  changes: readonly FoundChange[],
): Promise<Map<string, Likeness>> {
  const outside = await readOutsideChanges(client, clusters, changes);
  const samples = new Set(clusters.filter(({ source }) => source === 'sample').map(({ id }) => id));
  const likenesses = new Map<string, Likeness>();
  for (const { id, clusterId, routine: kind } of outside)
    if (kind) likenesses.set(id, { kind, key: samples.has(clusterId) ? `sample-${kind}` : kind });
  const edits = outside.filter(({ routine, type }) => !routine && (type === 'taints' || type === 'cordon'));
  const landings = await readLandings(client, clusters, edits);
  for (const edit of edits)
    likenesses.set(edit.id, { kind: 'sweep', key: sweepKeyOf(edit, landings.get(edit.id)?.unknown ?? null) });
  return likenesses;
}

/** All that a sweep's entry shows of its newest change must hold for the others too. */
function sweepKeyOf(change: OutsideChange, landingsUnknown: Reason | null): string {
  const { clusterId, type, before, after, fieldManager, attribution, earliestAt } = change;
  const edit = type === 'cordon' ? after : editOf(before, after);
  const shown = [
    clusterId,
    edit,
    fieldManager,
    attribution,
    earliestAt,
    evictionsUnknown(change),
    landingsUnknown,
  ];
  return createHash('sha256').update(JSON.stringify(shown)).digest('base64url');
}

function editOf(before: unknown, after: unknown): string[][] {
  const [was, is] = [before as Taint[], after as Taint[]];
  return [taintsMissingFrom(was, is), taintsMissingFrom(is, was)].map((taints) => taints.map(formatTaint));
}
