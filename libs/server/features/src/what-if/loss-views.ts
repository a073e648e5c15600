import type { NamespaceScope } from '@taintdeck/access';
import type { Draft, loss } from '@taintdeck/contract';
import type { Loss, Outage, Reason } from '@taintdeck/scheduling';

const descending = (count: number): string => String(1e9 - count).padStart(10, '0');

function countsOf(outages: readonly Outage[]): { lasting: number; brief: number } {
  const lasting = outages.filter((outage) => outage.lasting).length;
  return { lasting, brief: outages.length - lasting };
}

/** Worst first. Among losses that seem harmless, those in doubt come before those known to be. */
export function rankOf({ type, name, outages, unknown }: Loss): string[] {
  const { lasting, brief } = countsOf(outages);
  return [descending(lasting), descending(brief), ...[unknown.length > 0, type === 'zone'].map(first), name];
}

const first = (leads: boolean): string => (leads ? '0' : '1');

export function lossView(
  { type, name, nodeCount, outages, unknown: unjudged }: Loss,
  fault: Reason | null,
  scope: NamespaceScope,
  listLimit: number,
): Draft<typeof loss> {
  const unknown = fault ? [fault, ...unjudged] : unjudged;
  const visible = outages.filter(({ namespace }) => scope.sees(namespace));
  const [counts, seen] = [countsOf(outages), countsOf(visible)];
  return {
    type,
    name,
    nodeCount,
    complete: unknown.length === 0,
    unknown,
    counts,
    hidden: { lasting: counts.lasting - seen.lasting, brief: counts.brief - seen.brief },
    outages: visible.sort((a, b) => Number(b.lasting) - Number(a.lasting)).slice(0, listLimit),
    omitted: Math.max(0, visible.length - listLimit),
  };
}
