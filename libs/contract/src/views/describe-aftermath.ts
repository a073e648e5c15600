import { reason, type Reason } from '@taintdeck/scheduling';
import type { Plan } from '../operations/plan-shapes';
import type { StoryTone } from './consequences';

/** What became of a workload once its plan had started. */
export type Seen = Plan['aftermath'][number]['workloads'][number];

/** Worst first. */
const tones = new Map<string, StoryTone>([
  ['pending', 'bad'],
  ['missing', 'bad'],
  ['terminating', 'warn'],
  ['starting', 'info'],
  ['not-evicted', 'neutral'],
  ['idle', 'neutral'],
  ['ready', 'good'],
]);
const statuses = [...tones.keys()];

export function describeSeen(seen: Seen | undefined): { readonly tone: StoryTone; readonly label: Reason } {
  const { status = '', pending = 0 } = seen ?? {};
  return {
    tone: tones.get(status) ?? 'neutral',
    label: reason('aftermath_status', { status: status.replace('-', '_'), pending }),
  };
}

export function worstSeenFirst(a: Seen | undefined, b: Seen | undefined): number {
  const rank = (seen: Seen | undefined): number => statuses.indexOf(seen?.status ?? 'not-evicted');
  return rank(a) - rank(b);
}
