import { readFileSync } from 'node:fs';
import { compareText, explain, explainPod, fitsNow, schedulableOn, subjectKey } from '@taintdeck/scheduling';
import { stateOfObjects } from '@taintdeck/kube/state-of-objects.test-kit';

const recording = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), 'utf8'));

describe('recordings of a v1.34.3 control plane', () => {
  it('predicts every node that the scheduler and the DaemonSet controller used', () => {
    const { nodes, workloads, runsOn } = recording('placement');
    const state = stateOfObjects([...nodes, ...workloads]);
    const byWorkload = (nodesOf) =>
      Object.fromEntries(state.workloads.map((each) => [subjectKey(each), nodesOf(each)]));
    const recorded = Object.fromEntries(
      Object.entries(runsOn).map(([key, names]) => [key, names.toSorted(compareText)]),
    );

    expect(state.workloads).toHaveLength(90);
    expect(byWorkload((workload) => schedulableOn(state, workload))).toEqual(recorded);
    expect(
      byWorkload((workload) =>
        state.nodes.filter((node) => explain(state, workload, node).schedulable).map(({ name }) => name),
      ),
    ).toEqual(recorded);
  });

  it('predicts the nodes that passed every filter of the scheduler in a busy cluster', () => {
    const { objects, fitsNow: recorded } = recording('fit');
    const state = stateOfObjects(objects);
    const predicted = state.unboundPods().map((pod) => {
      const { nodes, notJudged } = fitsNow(state, state.workloadOf(pod), pod);
      return [subjectKey(pod), { nodes: nodes.map(({ name }) => name), notJudged }];
    });
    const expected = Object.entries(recorded).map(([key, names]) => [
      key,
      { nodes: names.toSorted(compareText), notJudged: [] },
    ]);

    expect(expected.length).toBeGreaterThan(200);
    expect(Object.fromEntries(predicted)).toEqual(Object.fromEntries(expected));
  });

  it('predicts when the eviction controller deleted each pod', () => {
    const { scenarios } = recording('eviction');
    const state = stateOfObjects(
      scenarios.flatMap(({ node, taints, pods }) => [
        { kind: 'Node', metadata: { name: node }, spec: { taints } },
        ...pods.map(({ name, tolerations }) => ({
          kind: 'Pod',
          metadata: { name },
          spec: { nodeName: node, tolerations },
          status: { phase: 'Running' },
        })),
      ]),
    );
    const predicted = state.nodes.flatMap((node) =>
      state.podsOn(node.name).map((pod) => [pod.name, explainPod(state, pod, node).evictedAfterSeconds]),
    );
    const recorded = scenarios.flatMap(({ pods }) => pods.map((pod) => [pod.name, pod.evictedAfterSeconds]));

    expect(recorded.length).toBeGreaterThan(100);
    expect(Object.fromEntries(predicted)).toEqual(Object.fromEntries(recorded));
  });
});
