import { labelOf } from '../labels/match-labels';
import type { NodeRecord, Taint } from '../model';
import { knownTaint } from '../platforms/known-taints';
import { platformOf } from '../platforms/platform';
import { reason } from '../reason';
import { formatTaint, sameTaintIdentity, taintsMissingFrom } from '../taints/taint';
import type { TaintEditNote } from './impact-model';

const levels: readonly TaintEditNote['level'][] = ['refused', 'warning', 'info'];

/** Whether changing the node's taints from `before` to `after` will be refused, undone or lost. Worst first. */
export function taintEditNotes(
  node: Pick<NodeRecord, 'labels' | 'markers'>,
  before: readonly Taint[],
  after: readonly Taint[],
): TaintEditNote[] {
  const added = taintsMissingFrom(after, before);
  const dropped = taintsMissingFrom(before, after);
  const changed = [
    ...added,
    ...dropped.filter((old) => !added.some((taint) => sameTaintIdentity(taint, old))),
  ];
  const notes = changed.flatMap((taint): TaintEditNote[] => {
    const known = knownTaint(taint);
    if (!known || known.edit === 'yes') return [];
    const level = known.edit === 'no' ? 'refused' : 'warning';
    return [{ level, taint: formatTaint(taint), reason: known.advice }];
  });

  for (const taint of dropped.filter((old) => isPropagated(node, old)).map(formatTaint)) {
    notes.push({ level: 'warning', taint, reason: reason('edit_taint_restored', { taint }) });
  }
  const isLasting = (taint: Taint): boolean => !knownTaint(taint)?.transient;
  const platform = platformOf(node);
  if (platform && changed.some(isLasting)) {
    const mayRefuse = platform.name === 'AKS' && dropped.some(isLasting);
    notes.push({ level: mayRefuse ? 'warning' : 'info', taint: null, reason: platform.directEdit });
  }
  return notes.sort((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level));
}

/** Cluster API lists the taints that it keeps on a node, with commas between and perhaps without values. */
function isPropagated({ markers }: Pick<NodeRecord, 'markers'>, taint: Taint): boolean {
  const kept = (labelOf(markers, 'cluster.x-k8s.io/taints-from-machine') ?? '').split(',');
  return kept.includes(`${taint.key}:${taint.effect}`) || kept.includes(formatTaint(taint));
}
