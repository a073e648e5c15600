import { nodeController } from '../replay/made-up-cluster';
import { uidFrom } from '../replay/pod-copies';
import type { Stage } from '../replay/replay';
import { day, hour } from '../replay/story-clock';

interface Autoscaling {
  /** The node that the new ones are like. */
  readonly like: string;
  readonly nodesPerDay: number;
  /** How long before the story's time of day the first of them joins. */
  readonly leadMinutes: number;
  readonly manager: string;
  /** The taint that it adds before it deletes a node. */
  leaving(now: Date): string;
}

const notReady = { key: 'node.kubernetes.io/not-ready', effect: 'NoSchedule' };

/** Each day has one busy spell, for which a pool grows. Call it first: it only fills the clock's agenda. */
export function autoscaleDaily({ clock, cluster }: Stage, autoscaling: Autoscaling): void {
  const { like, nodesPerDay, leadMinutes, manager } = autoscaling;
  const model = cluster.node(like);
  for (let index = 0; index < 7 * nodesPerDay; index++) {
    const [daysAgo, place] = [6 - Math.floor(index / nodesPerDay), index % nodesPerDay];
    const joins = daysAgo * day + leadMinutes - place * 13 - ((daysAgo * 37) % 50);
    const name = like.replace(/\d+$/, String(11 + index));
    clock.at(clock.minutesAgo(joins), () => {
      cluster.create({
        ...model,
        name,
        uid: uidFrom(name),
        createdAt: clock.now().toISOString(),
        labels: { ...model.labels, 'kubernetes.io/hostname': name },
        taints: [...model.taints, notReady],
      });
      clock.after(35 + place * 4, () => cluster.taint(name, [`${notReady.key}-`], nodeController));
    });
    clock.at(clock.minutesAgo(joins - 5 * hour + place * 47), () => {
      cluster.taint(name, [autoscaling.leaving(clock.now())], manager);
      clock.after(70, () => cluster.deleteNode(name));
    });
  }
}
