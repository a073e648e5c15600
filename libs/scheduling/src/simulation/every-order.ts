import { passesAll } from '../occupancy/check';
import { occupancyChecks } from '../occupancy/filters/checks';
import type { Occupancy } from '../occupancy/occupancy';
import type { Steps } from '../steps';
import { type Batch, type BoundPod, place } from './batch';

const most = { pods: 12, nodes: 60, states: 4000 };

/**
 * Plays a small case through in every order and with every choice of node, and gives each way that it can end, as
 * the number left Pending of each batch. Undefined when there are too many to try. It uses the occupancy up.
 */
export function* endingsOf(
  batches: readonly Batch[],
  occupancy: Occupancy,
): Steps<ReadonlyMap<Batch, number>[] | undefined> {
  const pods = batches.reduce((sum, { count }) => sum + count, 0);
  if (pods > most.pods || batches.some(({ region }) => region.nodes.length > most.nodes)) return undefined;

  // Only under spread and affinity can a pod that has yet to be deleted open a node.
  const deletesInTurn = batches.some(
    ({ incoming: { constraints } }) => constraints.spread ?? constraints.podAffinity,
  );
  const players = batches.map((batch) => {
    const present = batch.predecessors.flatMap(({ pod, node: { name } }): BoundPod[] => {
      const node = deletesInTurn ? occupancy.state.node(name) : undefined;
      return node ? [{ pod, node }] : [];
    });
    for (const { pod, node } of present) occupancy.add(pod, node);
    const nodes = batch.region.nodes.filter((node) => passesAll(batch.lasting, node));
    return { batch, nodes, present, placedOn: [] as string[] };
  });
  const seen = new Set<string>();
  const endings: ReadonlyMap<Batch, number>[] = [];

  function* explore(): Steps<void> {
    const key = players
      .map(({ present, placedOn }) =>
        [present.map(({ node }) => node.name).sort(), placedOn.toSorted()].join('>'),
      )
      .join(';');
    if (seen.has(key) || seen.size > most.states) return;
    seen.add(key);
    yield;
    let ended = true;
    for (const player of players) {
      const { batch, nodes, present, placedOn } = player;
      for (const leaving of present) {
        ended = false;
        player.present = present.filter((each) => each !== leaving);
        occupancy.remove(leaving.pod, leaving.node);
        yield* explore();
        occupancy.add(leaving.pod, leaving.node);
      }
      player.present = present;
      if (placedOn.length + present.length === batch.count) continue;
      const checks = occupancyChecks(batch.incoming, occupancy);
      for (const node of nodes.filter((each) => passesAll(checks, each))) {
        ended = false;
        const resident = place(batch, occupancy, node);
        placedOn.push(node.name);
        yield* explore();
        placedOn.pop();
        occupancy.remove(resident, node);
      }
    }
    if (ended)
      endings.push(new Map(players.map(({ batch, placedOn }) => [batch, batch.count - placedOn.length])));
  }
  yield* explore();
  return seen.size > most.states ? undefined : endings;
}
