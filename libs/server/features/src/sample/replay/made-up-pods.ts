import {
  evictionOf,
  fitsNow,
  type ClusterStore,
  type NodeRecord,
  type PodRecord,
} from '@taintdeck/scheduling';
import { runningOn, siblingOf } from './pod-copies';
import type { StoryClock } from './story-clock';

/** Does for a made-up cluster what the controllers and the scheduler do for a real one. */
export class MadeUpPods {
  /** Daemon pods that a taint keeps off their node. */
  private absent: PodRecord[] = [];

  constructor(
    private readonly store: ClusterStore,
    private readonly clock: StoryClock,
    private readonly onBound: (pod: PodRecord) => void,
  ) {}

  /** Its owner makes another, unless no kubelet confirms that it has gone. */
  delete(pod: PodRecord): void {
    if (this.store.state().node(pod.nodeName ?? '')?.silent) {
      this.store.put({ ...pod, ready: false, terminating: true });
      return;
    }
    this.remove(pod);
    if (pod.owner?.kind === 'DaemonSet') this.absent.push(pod);
    else if (pod.owner) this.store.put(siblingOf(pod, this.clock.now()));
    this.scheduleSoon();
  }

  remove(pod: PodRecord): void {
    this.store.remove('Pod', pod.namespace, pod.name);
  }

  scheduleSoon(): void {
    this.clock.after(2, () => this.schedule());
  }

  schedule(): void {
    for (const pod of this.absent.splice(0)) {
      const { nodes, settings } = this.store.state();
      const node = nodes.find(({ name }) => name === pod.nodeName);
      if (!node) continue;
      if (evictionOf(node.taints, pod.spec.tolerations, settings).afterSeconds === 0) this.absent.push(pod);
      else this.bind(siblingOf(pod, this.clock.now()), node);
    }
    for (const pod of this.store.state().unboundPods()) {
      const state = this.store.state();
      const isAvoided = ({ taints }: NodeRecord): number =>
        Number(taints.some(({ effect }) => effect === 'PreferNoSchedule'));
      const [node] = fitsNow(state, state.workloadOf(pod), pod).nodes.toSorted(
        (a, b) => isAvoided(a) - isAvoided(b) || state.podsOn(a.name).length - state.podsOn(b.name).length,
      );
      if (node) this.bind(pod, node);
    }
  }

  private bind(pod: PodRecord, node: NodeRecord): void {
    const bound = runningOn(pod, node.name, this.clock.now());
    this.store.put(bound);
    this.onBound(bound);
  }
}
