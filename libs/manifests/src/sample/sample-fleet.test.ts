import {
  diagnose,
  explain,
  explainPod,
  findingsOf,
  fitsNow,
  isWaiting,
  stateOf,
} from '@taintdeck/scheduling';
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
        'pending-pod sessions',
        'pending-pod indexer',
        'pending-pod embedder',
        'shadowed-toleration report-builder',
        'daemonset-will-not-return log-shipper',
        'pool-drift eu-gpu-06',
        'unused-toleration embedder',
      ],
      ['unschedulable queue', 'pending-pod edge-cache', 'pending-pod queue', 'stuck-taint us-general-12'],
      ['stuck-terminating build-cache', 'tolerates-everything toolbox', 'intruder toolbox'],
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

  it('runs each pod where resources, volumes, affinity and spread would let it back in', () => {
    const misplaced = sampleFleet(now).flatMap((cluster) => {
      const records = sampleRecords(cluster);
      const bound = records.filter(
        ({ kind, nodeName, owner, terminating }) =>
          kind === 'Pod' && nodeName && owner?.kind !== 'DaemonSet' && !terminating,
      );
      return bound.filter((pod) => {
        const unbound = { ...pod, nodeName: null, phase: 'Pending' };
        // A taint or cordon may have come after the pod.
        const asItWas = (record) =>
          record.kind === 'Node' && record.name === pod.nodeName
            ? { ...record, taints: [], unschedulable: false }
            : record;
        const state = stateOf(records.map((record) => (record === pod ? unbound : asItWas(record))));
        return !fitsNow(state, state.workloadOf(unbound), unbound).nodes.some(
          ({ name }) => name === pod.nodeName,
        );
      });
    });
    expect(misplaced).toEqual([]);
  });

  it('has Pending pods that fit nowhere, each for a cause of its own', () => {
    const causes = states.flatMap((state) =>
      state
        .unboundPods()
        .filter(isWaiting)
        .map((pod) => {
          expect(fitsNow(state, state.workloadOf(pod), pod)).toEqual({ nodes: [], notJudged: [] });
          return JSON.stringify(diagnose(state, pod).why);
        }),
    );
    expect(new Set(causes).size).toBe(6);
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
