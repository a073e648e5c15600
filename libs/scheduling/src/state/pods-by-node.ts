import type { PodRecord } from '../model';
import { bySubject } from '../subject';

interface Neighbours {
  readonly pods: Set<PodRecord>;
  sorted: readonly PodRecord[] | null;
}

/** The pods that are bound to each node. */
export class PodsByNode {
  private readonly byName = new Map<string, Neighbours>();

  add(pod: PodRecord): void {
    if (pod.nodeName === null) return;
    let neighbours = this.byName.get(pod.nodeName);
    if (!neighbours) this.byName.set(pod.nodeName, (neighbours = { pods: new Set(), sorted: null }));
    neighbours.pods.add(pod);
    neighbours.sorted = null;
  }

  delete(pod: PodRecord): void {
    const neighbours = pod.nodeName === null ? undefined : this.byName.get(pod.nodeName);
    if (!neighbours?.pods.delete(pod)) return;
    neighbours.sorted = null;
    if (neighbours.pods.size === 0) this.byName.delete(pod.nodeName ?? '');
  }

  /** Sorted, and the same list until one of them changes. */
  on(nodeName: string): readonly PodRecord[] {
    const neighbours = this.byName.get(nodeName);
    return neighbours ? (neighbours.sorted ??= [...neighbours.pods].sort(bySubject)) : [];
  }
}
