import fc from 'fast-check';
import { stateOf } from '../index';
import { exists, node, pod } from '../records.test-kit';
import { app, subject } from './edits.test-kit';

const nodeNames = ['n0', 'n1', 'n2', 'n3'];
const key = fc.constantFrom('a', 'b');

const taints = fc.uniqueArray(
  fc.record({
    key,
    value: fc.constantFrom('x', 'y'),
    effect: fc.constantFrom('NoSchedule', 'NoExecute', 'NoExecute', 'PreferNoSchedule'),
  }),
  { maxLength: 2, selector: (taint) => taint.key + taint.effect },
);

export const toleration = fc
  .tuple(
    fc.constantFrom('', 'a', 'b'),
    fc.constantFrom('', 'NoSchedule', 'NoExecute', 'NoExecute'),
    fc.constantFrom(undefined, 0, 10, 60),
    fc.constantFrom('', '', 'x'),
  )
  .map(([name, effect, seconds, value]) => ({
    ...exists(name, effect, effect === 'NoExecute' ? seconds : undefined),
    ...(name && value && { operator: 'Equal', value }),
  }));
export const tolerations = fc.array(toleration, { maxLength: 3 });

const nodes = fc.tuple(
  ...nodeNames.map((name) =>
    fc
      .tuple(taints, fc.constantFrom('p', 'q'), fc.constantFrom(false, false, false, true))
      .map(([own, pool, unschedulable]) => node(name, own, { labels: { pool }, unschedulable })),
  ),
);

const workload = fc.record({
  kind: fc.constantFrom('StatefulSet', 'DaemonSet', 'Pod'),
  on: fc.subarray(nodeNames, { minLength: 1 }),
  tolerations,
  nodeSelector: fc.constantFrom({}, {}, { pool: 'p' }),
  updateStrategy: fc.constantFrom('RollingUpdate', 'OnDelete'),
  edited: fc.option(tolerations, { freq: 2 }),
});

/** A small cluster with an edit of some of its nodes and workloads. */
export const editedCluster = fc
  .tuple(
    nodes,
    fc.array(workload, { maxLength: 6 }),
    fc.subarray(nodeNames),
    fc.array(taints, { minLength: 4, maxLength: 4 }),
  )
  .map(([nodeRecords, workloads, targets, newTaints]) => {
    const state = stateOf([
      ...nodeRecords,
      ...workloads.flatMap(({ kind, on, updateStrategy, edited, ...template }, index) =>
        kind === 'Pod'
          ? pod(`w${index}`, template, { nodeName: on[0] })
          : app(kind, `w${index}`, on, template, { updateStrategy }),
      ),
    ]);
    const edit = {
      nodes: targets.map((name, index) => ({
        name,
        taints: newTaints[index],
        unschedulable: state.node(name).unschedulable,
      })),
      workloads: workloads.flatMap(({ kind, edited }, index) =>
        edited ? [{ subject: subject(kind, `w${index}`), tolerations: edited }] : [],
      ),
    };
    return { state, edit };
  });
