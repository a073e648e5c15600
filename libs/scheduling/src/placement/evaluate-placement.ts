import type { NodeRecord, Reason, Taint } from '../model';
import { reason } from '../reason';
import { cordonTaint, formatTaint, isTaintEffect } from '../taints/taint';
import { evictionOf } from '../tolerations/eviction';
import { tolerates, whyNotTolerated } from '../tolerations/match';
import type { PodProfile } from './profile';
import type { Blocker, DaemonSetDecision, Fit, Match, Verdict } from './verdict';

type TaintsAndCordon = Pick<NodeRecord, 'taints' | 'unschedulable'>;

const cordonBlocker: Blocker = { type: 'cordon', reason: reason('blocked_by_cordon') };

export function isSelected(profile: PodProfile, node: NodeRecord): boolean {
  return profile.tests.every((test) => test.passes(node));
}

export function passesTaintsAndCordon(profile: PodProfile, node: TaintsAndCordon): boolean {
  return !isStoppedByCordon(profile, node) && !node.taints.some((taint) => isStoppedBy(profile, taint));
}

/** `group` stands in for the node's own taints and cordon when a whole group is evaluated through one member. */
export function evaluatePlacement(
  profile: PodProfile,
  node: NodeRecord,
  group: TaintsAndCordon = node,
): Verdict {
  const { settings, effective, placedBy } = profile;
  const blockers: Blocker[] = isStoppedByCordon(profile, group) ? [cordonBlocker] : [];
  const matches: Match[] = [];
  const discouragedBy: Taint[] = [];
  const notes = profile.notes.slice();
  for (const taint of group.taints) {
    const first = effective.find(({ toleration }) => tolerates(toleration, taint, settings));
    if (isStoppedBy(profile, taint)) blockers.push(taintBlocker(profile, taint, first !== undefined));
    else if (first)
      matches.push({ taint, toleration: first.toleration, origin: first.origin, index: first.index });
    else if (taint.effect === 'PreferNoSchedule' && placedBy === 'scheduler') discouragedBy.push(taint);
    if (!isTaintEffect(taint.effect))
      notes.push(reason('verdict_taint_effect_unknown', { taint: formatTaint(taint) }));
  }
  const beforeSelectors = blockers.length;
  for (const test of profile.tests) if (!test.passes(node)) blockers.push(test.blocker);

  const schedulable = blockers.length === 0;
  const daemonSet = placedBy === 'daemonset-controller' ? daemonSetDecision(blockers) : null;
  const eviction = evictionOf(group.taints, profile.tolerations, settings);
  // A daemon pod that admission protects from the eviction controller is still deleted by its own.
  const evictedAfterSeconds = blockers.some(({ taint }) => isNoExecute(taint)) ? 0 : eviction.afterSeconds;
  if (schedulable) notes.push(...notesOnPlacing(profile, node, group));
  if (eviction.overflowed) {
    notes.push(
      reason('verdict_seconds_overflow', { seconds: String(eviction.toleration?.tolerationSeconds) }),
    );
  }
  if (daemonSet?.shouldContinueRunning && !daemonSet.shouldRun)
    notes.push(reason('verdict_daemon_pod_stays'));

  let fit: Fit = discouragedBy.length > 0 ? 'discouraged' : 'fits';
  if (evictedAfterSeconds !== null) fit = 'evicted-later';
  if (!schedulable) fit = blockers.length > beforeSelectors ? 'not-selected' : 'blocked';
  const unmodelled = schedulable ? profile.unmodelled : [];
  return {
    schedulable,
    blockers,
    matches,
    evictedAfterSeconds,
    discouragedBy,
    daemonSet,
    unmodelled,
    notes,
    fit,
  };
}

export function isNoExecute(taint: Taint | undefined): boolean {
  return taint?.effect === 'NoExecute';
}

function isTolerated({ placingTolerations, settings }: PodProfile, taint: Taint): boolean {
  return placingTolerations.some((toleration) => tolerates(toleration, taint, settings));
}

function isStoppedBy(profile: PodProfile, taint: Taint): boolean {
  const applies = isNoExecute(taint) || (taint.effect === 'NoSchedule' && profile.placedBy !== 'node-name');
  return applies && !isTolerated(profile, taint);
}

/** Only the scheduler reads the field, and it does so whether or not the mirroring taint is there. */
function isStoppedByCordon(profile: PodProfile, node: TaintsAndCordon): boolean {
  return node.unschedulable && profile.placedBy === 'scheduler' && !isTolerated(profile, cordonTaint);
}

function taintBlocker({ tolerations, settings }: PodProfile, taint: Taint, toleratedLater: boolean): Blocker {
  const code = toleratedLater ? 'blocked_by_taint_before_admission' : 'blocked_by_taint';
  const why = reason(code, { taint: formatTaint(taint) });
  const near = toleratedLater ? undefined : tolerations.find(({ key }) => key === taint.key);
  const nearMiss = near && whyNotTolerated(near, taint, settings);
  return nearMiss ? { type: 'taint', taint, reason: why, nearMiss } : { type: 'taint', taint, reason: why };
}

function daemonSetDecision(blockers: readonly Blocker[]): DaemonSetDecision {
  const seen = blockers.filter(({ type }) => type !== 'runtime-class' && type !== 'admission');
  return {
    shouldRun: seen.length === 0,
    shouldContinueRunning: seen.every(({ taint }) => taint?.effect === 'NoSchedule'),
  };
}

function notesOnPlacing(profile: PodProfile, node: NodeRecord, group: TaintsAndCordon): Reason[] {
  const notes: Reason[] = [];
  if (
    profile.placedBy === 'node-name' &&
    !passesTaintsAndCordon({ ...profile, placedBy: 'scheduler' }, group)
  ) {
    notes.push(reason('verdict_node_name_skips_scheduler'));
  }
  for (const { passes, blocker } of profile.laterTests) {
    const code =
      blocker.type === 'admission' ? 'verdict_daemon_pod_not_selected' : 'verdict_daemon_pod_pending';
    if (!passes(node)) notes.push(reason(code, blocker.reason.params));
  }
  return notes;
}
