import { untolerated } from '../impact/deletions';
import { loopOn } from '../impact/eviction-loop';
import { applyTolerationEdit } from '../impact/toleration-edit';
import type { NodeRecord, Taint, Toleration, Workload } from '../model';
import { isNoExecute, passesTaintsAndCordon } from '../placement/evaluate-placement';
import type { Nodes } from '../placement/node-classes';
import { countOf, byTaintsAndCordon, selectedAmong } from '../placement/open-nodes';
import { isDaemonSet, type Profile } from '../placement/profile';
import { isDedicated, lastingTaints } from '../platforms/known-taints';
import { guardsSystem } from '../platforms/node-roles';
import { amountOf } from '../resources/quantity';
import { formatTaint } from '../taints/taint';
import { tolerates, tolerationOf } from '../tolerations/match';
import { type Draft, draft, keysOf, listTaints, sentences, taintTexts } from './draft';

/** Nodes with the same taints and cordon that a workload's selectors accept. */
export interface Candidates {
  readonly node: NodeRecord;
  readonly parts: readonly Nodes[];
  readonly open: boolean;
}

export function candidatesFor(nodes: Nodes, profile: Profile): Candidates[] {
  const candidates: Candidates[] = [];
  for (const alike of byTaintsAndCordon(nodes)) {
    const parts = selectedAmong(alike, profile);
    const node = parts[0]?.[0];
    if (node) candidates.push({ node, parts, open: passesTaintsAndCordon(profile, node) });
  }
  return candidates;
}

export function tolerationsFor(taints: readonly Taint[]): Toleration[] {
  const distinct = new Map(taints.map((taint) => [formatTaint(taint), taint]));
  return [...distinct.values()].map(tolerationOf);
}

/** The 300 s that every pod gives a failed node are by design, so only lasting taints count. */
export function evictionLoop(
  { spec }: Workload,
  profile: Profile,
  candidates: readonly Candidates[],
): Draft | undefined {
  const traps = candidates.flatMap(({ node, parts }) => {
    const evicting = lastingTaints({ taints: node.taints.filter(isNoExecute) });
    const loops = evicting.flatMap((taint) => loopOn(profile, node, [taint]) ?? []);
    return loops.length > 0 ? [{ loops, parts }] : [];
  });
  const loops = traps.flatMap((trap) => trap.loops).sort((a, b) => a.afterSeconds - b.afterSeconds);
  const [soonest] = loops;
  if (!soonest) return undefined;
  const taints = loops.map(({ taint }) => taint);
  const add = tolerationsFor(taints);
  // One that is there already, but shadowed, has to be taken out to be put ahead.
  const remove = spec.tolerations.filter((own) => applyTolerationEdit([own], { remove: add }).length === 0);
  const params = {
    taint: formatTaint(soonest.taint),
    seconds: soonest.afterSeconds,
    count: countOf(traps.flatMap(({ parts }) => parts)),
  };
  return draft('eviction-loop', {
    ...sentences('loop', params, soonest.toleration ? undefined : 'node_name'),
    keys: keysOf(taints),
    causes: taintTexts(taints),
    edit: remove.length > 0 ? { remove, add } : { add },
  });
}

/** Add-ons tolerate the system's nodes so as to start anywhere, not so as to stay there. */
export function notPinned(
  workload: Workload,
  profile: Profile,
  candidates: readonly Candidates[],
): Draft | undefined {
  if (isDaemonSet(workload)) return undefined;
  const claims = (taint: Taint): boolean =>
    isDedicated(taint) &&
    !guardsSystem(taint) &&
    workload.spec.tolerations.some((each) => each.key && tolerates(each, taint, profile.settings));
  const open = candidates.filter((each) => each.open);
  const claimed = open.flatMap(({ node }) => node.taints.filter(claims));
  if (claimed.length === 0) return undefined;
  // Asking for a device that only the pool has keeps it there as well as a selector does.
  const devices = Object.entries(workload.spec.requests).filter(([name, n]) => name.includes('/') && n > 0);
  const hasDevices = ({ allocatable }: NodeRecord): boolean =>
    devices.every(([name]) => amountOf(allocatable, name) > 0);
  const outside = open.filter(({ node }) => !node.taints.some(claims)).flatMap(({ parts }) => parts);
  const count = countOf(devices.length === 0 ? outside : outside.map((nodes) => nodes.filter(hasDevices)));
  if (count === 0) return undefined;
  return draft('not-pinned', {
    ...sentences('not_pinned', { taints: listTaints(claimed), count }),
    keys: keysOf(claimed),
    causes: taintTexts(claimed),
  });
}

/** The lasting taints for which the DaemonSet controller would not create a pod on the node. */
export function barring(profile: Profile, node: NodeRecord): Taint[] {
  const taints = ['NoExecute', 'NoSchedule'].flatMap((effect) => untolerated(profile, node.taints, effect));
  return lastingTaints({ taints });
}
