import { explain, explainPod, findingsOf, stateOf } from '@taintdeck/scheduling';
import { sampleFleet, sampleRecords } from './sample-fleet';

const now = new Date('2026-03-01T12:00:00Z');
const states = sampleFleet(now).map((cluster) => stateOf(sampleRecords(cluster)));
const [prodEu, prodUs] = states;

describe('the sample fleet', () => {
  it('shows every state of the matrix in its first cluster', () => {
    const fits = prodEu.workloads.flatMap((workload) =>
      prodEu.nodes.map((node) => explain(prodEu, workload, node).fit),
    );
    expect(new Set(fits)).toEqual(
      new Set(['fits', 'discouraged', 'evicted-later', 'blocked', 'not-selected']),
    );
  });

  it('has only the findings that it was written to show', () => {
    const found = states.map((state) =>
      findingsOf(state, { now }).map(({ rule, subject }) => `${rule} ${subject.name}`),
    );
    expect(found).toEqual([
      [
        'unschedulable embedder',
        'eviction-loop report-builder',
        'shadowed-toleration report-builder',
        'daemonset-will-not-return log-shipper',
        'pool-drift eu-gpu-06',
        'unused-toleration embedder',
      ],
      ['stuck-taint us-general-12'],
      ['tolerates-everything toolbox', 'intruder toolbox'],
    ]);
  });

  it('runs no pod where Kubernetes would delete it at once', () => {
    const doomed = states.flatMap((state) =>
      state.nodes.flatMap((node) =>
        state.podsOn(node.name).filter((pod) => explainPod(state, pod, node).evictedAfterSeconds === 0),
      ),
    );
    expect(doomed).toEqual([]);
  });

  it('has a pod on a timer on the node under maintenance', () => {
    const node = prodUs.node('us-general-07');
    expect(
      prodUs.podsOn(node.name).map((pod) => explainPod(prodUs, pod, node).evictedAfterSeconds),
    ).toContain(3600);
  });

  it('shows by which toleration calico-node passes each taint of a control node', () => {
    const calico = prodEu.workload({ kind: 'DaemonSet', namespace: 'kube-system', name: 'calico-node' });
    expect(explain(prodEu, calico, prodEu.node('eu-control-01')).matches).toMatchObject([
      { taint: { effect: 'NoSchedule' }, index: 0, origin: 'declared' },
      { taint: { effect: 'NoExecute' }, index: 2, origin: 'declared' },
    ]);
  });
});
