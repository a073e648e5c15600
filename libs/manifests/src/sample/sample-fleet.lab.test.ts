import { seedCluster, borrowControlPlane } from '@taintdeck/lab';
import { formatToleration, recordKinds, schedulableOn, stateOf, subjectKey } from '@taintdeck/scheduling';
import { itemByItem, read } from '../read.test-kit';
import { sampleFleet, sampleRecords } from './sample-fleet';

const [cluster] = sampleFleet(new Date());
const notServed = ['MachineDeployment', 'MachineSet', 'ResourceFlavor'];
let plane;

beforeAll(async () => {
  plane = await borrowControlPlane();
  await seedCluster(plane, cluster.objects);
});
afterAll(() => plane?.stop());

function summary(state) {
  // The CronJob fires if the test happens to run at its hour.
  const workloads = state.workloads.filter(({ kind }) => kind !== 'CronJob');
  return workloads.map((workload) => {
    const pods = state.podsOf(workload);
    const lists = pods.map(({ spec }) => spec.tolerations.map(formatToleration).sort().join());
    return {
      workload: subjectKey(workload),
      schedulableOn: schedulableOn(state, workload),
      running: pods.filter(({ phase }) => phase === 'Running').length,
      pending: pods.filter(({ nodeName }) => nodeName === null).length,
      tolerations: new Set(lists),
    };
  });
}

describe('a sample cluster in a real control plane', () => {
  it.each(['yaml', 'json'])(
    'comes back from kubectl -o %s with the pods and tolerations that the sample claims',
    async (format) => {
      const dump = await plane.kubectl(
        'get',
        recordKinds.filter((kind) => !notServed.includes(kind)).join(),
        '-A',
        '-o',
        format,
        '--show-managed-fields',
      );
      const { records, notes } = await read(dump, itemByItem);
      expect(notes).toEqual([]);
      expect(stateOf(records).pools).toMatchObject([{ name: 'burst', canGrow: true }]);
      expect(summary(stateOf(records))).toEqual(summary(stateOf(sampleRecords(cluster))));
    },
  );
});
