import { formatTaint, type NodeRecord, type Taint } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';

export interface KeyUsage {
  /** Its distinct values and effects, by how kubectl writes them. */
  readonly forms: Map<string, Taint>;
  nodeCount: number;
}

export const formsShown = 20;

const usageByNodes = new WeakMap<readonly NodeRecord[], ReadonlyMap<string, KeyUsage>>();

export function keyUsageOf(nodes: readonly NodeRecord[]): ReadonlyMap<string, Readonly<KeyUsage>> {
  return kept(usageByNodes, nodes, () => usageOn(nodes));
}

function usageOn(nodes: readonly NodeRecord[]): Map<string, KeyUsage> {
  const byKey = new Map<string, KeyUsage>();
  for (const { taints } of nodes) {
    taints.forEach((taint, index) => {
      const usage = kept(byKey, taint.key, () => ({ forms: new Map(), nodeCount: 0 }));
      usage.forms.set(formatTaint(taint), taint);
      if (taints.findIndex(({ key }) => key === taint.key) === index) usage.nodeCount++;
    });
  }
  return byKey;
}
