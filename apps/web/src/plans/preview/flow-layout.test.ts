import { labelHeight, layOutFlows } from './flow-layout';

const flow = (cluster, from, outcome, to, pods) => ({ cluster, from, outcome, to, pods });
const podsIn = (items) => items.reduce((sum, { pods }) => sum + pods, 0);

describe('48,000 pods of 20 pools in three clusters', () => {
  const pools = Array.from({ length: 20 }, (_, index) => `pool-${index}`);
  const flows = [
    ...['eu', 'us', 'ap'].flatMap((cluster) =>
      pools.flatMap((from) => pools.map((to) => flow(cluster, from, 'moved', to, 40))),
    ),
    flow('ap', 'pool-19', 'pending', null, 1),
  ];
  const { sources, targets, ribbons, height } = layOutFlows(flows);

  it('fit on one screen, and lose no pod', () => {
    expect(height).toBeLessThan(450);
    expect([sources, targets, ribbons].map(podsIn)).toEqual([48_001, 48_001, 48_001]);
    expect(sources.at(-1).place).toEqual({ type: 'others', pools: 54 });
  });

  it('still show the one pod that stays Pending, at the top', () => {
    expect(targets[0]).toMatchObject({ place: { outcome: 'pending' }, pods: 1 });
    expect(targets[0].height).toBeGreaterThan(1);
  });

  it('keep the labels apart, and each ribbon within its two bands', () => {
    for (const stops of [sources, targets]) {
      const middles = stops.map((stop) => stop.top + stop.height / 2);
      middles
        .slice(1)
        .forEach((middle, at) => expect(middle - middles[at]).toBeGreaterThanOrEqual(labelHeight));
    }
    for (const { from, to, left, right, height: thick } of ribbons) {
      expect(Math.min(left - from.top, right - to.top)).toBeGreaterThanOrEqual(0);
      expect(Math.max(left - from.top - from.height, right - to.top - to.height) + thick).toBeLessThan(1e-6);
    }
  });
});

it('keeps apart the pools of one name in two clusters', () => {
  const { targets } = layOutFlows([flow('eu', 'a', 'moved', 'b', 1), flow('us', 'a', 'moved', 'b', 2)]);
  expect(targets.map(({ place, pods }) => [place.cluster, pods])).toEqual([
    ['us', 2],
    ['eu', 1],
  ]);
});
