import type { datedTaint, Draft } from '@taintdeck/contract';
import { taintIdOf, type NodeVersion } from '@taintdeck/history';
import { formatTaint, knownTaint, type Taint } from '@taintdeck/scheduling';

export type DatedTaint = Draft<typeof datedTaint>;

/** `recorded` can be a moment behind the live node, and then says nothing of its newest taint. */
export function dated(taint: Taint, recorded: NodeVersion | undefined): DatedTaint {
  const isRecorded = recorded?.taints.some((each) => formatTaint(each) === formatTaint(taint));
  const origin = isRecorded ? recorded?.taintOrigins[taintIdOf(taint)] : undefined;
  return {
    ...taint,
    since: origin?.since ?? taint.timeAdded ?? null,
    sinceExact: origin?.exact ?? taint.timeAdded !== undefined,
    changeId: origin?.changeId ?? null,
    planId: origin?.planId ?? null,
    known: knownTaint(taint) ?? null,
  };
}
