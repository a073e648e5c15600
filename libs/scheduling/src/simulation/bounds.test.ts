import fc from 'fast-check';
import { tainting } from '../impact/edits.test-kit';
import { Transition } from '../impact/transition';
import { assessImpact, stateOf } from '../index';
import { passesAll } from '../occupancy/check';
import { candidateRegion, lastingChecks, occupancyChecks } from '../occupancy/filters/checks';
import { replacementOf } from '../occupancy/incoming-pod';
import { Occupancy } from '../occupancy/occupancy';
import { host, machine, near, service, spreadOver, zone } from '../occupancy/occupancy.test-kit';

const names = ['a1', 'a2', 'a3', 'b1', 'b2', 'b3', 'c1', 'c2'];
const key = fc.constantFrom(host, zone);
const sometimes = (arbitrary, freq) =>
  fc
    .option(arbitrary, { nil: undefined, freq: 2 })
    .chain((value) => fc.nat(freq - 1).map((n) => (n === 0 ? value : undefined)));

const workload = fc.record({
  on: fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 9, size: 'max' }),
  cpu: fc.constantFrom(0, 100, 250, 700),
  spread: sometimes(
    fc.uniqueArray(
      fc.record({
        key,
        maxSkew: fc.constantFrom(1, 1, 2, 3),
        honorsTaints: fc.constantFrom(undefined, true),
      }),
      { minLength: 1, selector: (each) => each.key },
    ),
    1,
  ),
  avoids: sometimes(fc.tuple(fc.constantFrom(0, 0, 0, 1), fc.constantFrom(host, host, zone)), 2),
  follows: sometimes(fc.tuple(fc.constantFrom(0, 1), key), 3),
  port: sometimes(fc.constant(80), 3),
});

const scenario = fc.record({
  cpu: fc.constantFrom(2000, 4000, 30_000),
  workloads: fc.array(workload, { minLength: 1, maxLength: 7, size: 'max' }),
  targets: fc.subarray(names, { minLength: 1, maxLength: 5 }),
  lost: fc.boolean(),
  choices: fc.infiniteStream(fc.nat(999)),
});

function clusterOf({ cpu, workloads }) {
  const nameOf = (index) => `w${index % workloads.length}`;
  const services = workloads.flatMap(({ on, cpu, spread, avoids, follows, port }, index) =>
    service(nameOf(index), on, {
      cpu,
      spread: spread?.map(({ key, ...fields }) => spreadOver(nameOf(index), key, fields)),
      podAntiAffinity: avoids && [near(nameOf(index + avoids[0]), avoids[1])],
      podAffinity: follows && [near(nameOf(index + follows[0]), follows[1])],
      hostPorts: port && [{ port, protocol: 'TCP', ip: '0.0.0.0' }],
    }),
  );
  return stateOf([
    ...names.map((name) => machine(name, [], { allocatable: { cpu, pods: 110 } })),
    ...services,
  ]);
}

/** Deletes and places in any order until nothing more can happen, and returns the workload of each Pending pod. */
function play(state, edit, targets, pick, pickNode) {
  const { after } = new Transition(state, edit);
  const occupancy = new Occupancy(after);
  let doomed = targets.flatMap((name) => state.podsOn(name));
  let waiting = [];
  const nodesFor = (incoming) => {
    const lasting = lastingChecks(incoming, after);
    const checks = [...lasting, ...occupancyChecks(incoming, occupancy)];
    return candidateRegion(incoming, after, lasting).nodes.filter((node) => passesAll(checks, node));
  };
  let refused = [];
  for (;;) {
    const next = pick([...doomed, ...waiting.filter((incoming) => !refused.includes(incoming))]);
    if (!next) return waiting.map(({ maker }) => maker.name);
    const nodes = next.maker ? nodesFor(next) : undefined;
    refused = nodes?.length === 0 ? [...refused, next] : [];
    if (nodes) {
      if (nodes.length === 0) continue;
      occupancy.add(next.pod, pickNode(nodes));
      waiting = waiting.filter((each) => each !== next);
      continue;
    }
    if (after.node(next.nodeName)) occupancy.remove(next, after.node(next.nodeName));
    doomed = doomed.filter((each) => each !== next);
    waiting.push(replacementOf(after, state.workloadOf(next), next));
  }
}

it('no order of deletions and no choice of nodes leaves fewer or more pods Pending than the impact says', () => {
  const seen = { certain: 0, unsure: 0, replaced: 0 };
  const property = fc.property(scenario, ({ targets, lost, choices, ...cluster }) => {
    const state = clusterOf(cluster);
    const edit = lost
      ? { nodes: [], workloads: [], without: targets }
      : tainting(state, targets, ['m:NoExecute']);
    const { pending, evictions } = assessImpact(state, edit);
    const any = (items) => items[choices.next().value % items.length];
    const [first, last] = [(items) => items[0], (items) => items.at(-1)];
    for (const [pick, pickNode] of [
      [any, any],
      [any, first],
      [any, last],
      [first, first],
      [last, any],
    ]) {
      const left = play(state, edit, targets, pick, pickNode);
      for (const { name } of state.workloads) {
        const count = left.filter((each) => each === name).length;
        const { atLeast = 0, atMost = 0 } = pending.find((each) => each.name === name) ?? {};
        const unpromised = evictions.filter(
          ({ workload, fate }) => workload.name === name && fate !== 'replaced',
        ).length;
        expect(`${name}: ${Math.min(Math.max(count, atLeast), atMost, unpromised)}`).toBe(
          `${name}: ${count}`,
        );
      }
    }
    for (const { certain } of pending) seen[certain ? 'certain' : 'unsure']++;
    seen.replaced += evictions.filter(({ fate }) => fate === 'replaced').length;
  });
  fc.assert(property, { seed: 13, numRuns: 60 });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
});
