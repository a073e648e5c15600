import { formatTaint, type NodeRecord, type Taint } from '@taintdeck/scheduling';

export interface KeyUsage {
  /** Its distinct values and effects, by how kubectl writes them. */
  readonly forms: Map<string, Taint>;
  nodeCount: number;
}

export const formsShown = 20;

const usageByNodes = new WeakMap<readonly NodeRecord[], ReadonlyMap<string, KeyUsage>>();

export function keyUsageOf(nodes: readonly NodeRecord[]): ReadonlyMap<string, Readonly<KeyUsage>> {
  const cached = usageByNodes.get(nodes);
  if (cached) return cached;
  const byKey = new Map<string, KeyUsage>();
  for (const { taints } of nodes) {
    taints.forEach((taint, index) => {
      const usage = byKey.get(taint.key) ?? { forms: new Map<string, Taint>(), nodeCount: 0 };
      byKey.set(taint.key, usage);
      usage.forms.set(formatTaint(taint), taint);
      if (taints.findIndex(({ key }) => key === taint.key) === index) usage.nodeCount++;
    });
  }
  usageByNodes.set(nodes, byKey);
  return byKey;
}
