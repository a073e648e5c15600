import * as lab from '@taintdeck/lab';
import * as engine from '@taintdeck/scheduling';
import { askScheduler } from './ask-scheduler.test-kit';
import { seedBusyCluster } from './busy-cluster.test-kit';
import { nameOf, report, scale, testTimeout } from './seeded.test-kit';
import { stateOfObjects, storedObjects } from '@taintdeck/kube/state-of-objects.test-kit';

/** What the scheduler says when each of its filters refuses a node. */
const refusals = [
  'were unschedulable',
  'untolerated taint',
  "didn't match Pod's node affinity/selector",
  "didn't have free ports",
  'Too many pods',
  'Insufficient cpu',
  'Insufficient memory',
  'Insufficient ephemeral-storage',
  'Insufficient example.com/gpu',
  'had no available disk',
  'ReadWriteOncePod',
  'exceed max volume count',
  'unbound immediate PersistentVolumeClaims',
  /PersistentVolume's node affinity|volume node affinity conflict/,
  "didn't find available persistent volumes",
  'had no available volume zone',
  /spread constraints(?! \(missing)/,
  'missing required label',
  "didn't match pod affinity rules",
  "didn't match pod anti-affinity rules",
  "didn't satisfy existing pods anti-affinity rules",
  'scheduling gates',
];

const isUnbound = ({ kind, spec }) => kind === 'Pod' && !spec.nodeName;
const isOwned = ({ metadata }) => Boolean(metadata.ownerReferences);

/** The cluster as it was before the controllers made their unbound pods, and the claims for those. */
function beforeControllersActed(objects) {
  const made = objects.filter((object) => isUnbound(object) && isOwned(object));
  const isTheirClaim = ({ kind, metadata }) =>
    kind === 'PersistentVolumeClaim' &&
    metadata.managedFields.some(({ manager }) => manager === 'kube-controller-manager') &&
    made.some((pod) => metadata.name === `own-${nameOf(pod)}` || metadata.name.startsWith(`${nameOf(pod)}-`));
  const running = new Set(
    objects
      .filter(({ kind, spec }) => kind === 'Pod' && spec.nodeName)
      .map(({ metadata }) => metadata.labels.app),
  );
  const isTheirReplicaSet = ({ kind, metadata }) =>
    kind === 'ReplicaSet' && !running.has(metadata.labels.app);
  return objects.filter(
    (object) => !made.includes(object) && !isTheirClaim(object) && !isTheirReplicaSet(object),
  );
}

describe.each(Array.from({ length: scale }, (_, round) => round))('busy cluster %i', (round) => {
  let objects;
  let answers;

  beforeAll(async () => {
    const plane = await lab.borrowControlPlane({ scheduler: false });
    try {
      await seedBusyCluster(plane, round);
      objects = await storedObjects(plane);
      answers = await askScheduler(plane);
    } finally {
      await plane.stop();
    }
  }, testTimeout);

  function expectAgreement(what, pods, fitOf) {
    const mismatches = pods.flatMap((pod) => {
      const { nodes, message } = answers.get(pod.metadata.uid);
      const fit = fitOf(pod);
      const predicted = fit.nodes.map(({ name }) => name);
      const onlyEngine = predicted.filter((name) => !nodes.includes(name));
      const onlyScheduler = nodes.filter((name) => !predicted.includes(name));
      if (onlyEngine.length + onlyScheduler.length + fit.notJudged.length === 0) return [];
      return [{ pod: nameOf(pod), onlyEngine, onlyScheduler, notJudged: fit.notJudged, message }];
    });
    expect(mismatches).toEqual([]);
    const fitting = pods.filter((pod) => answers.get(pod.metadata.uid).nodes.length > 0);
    expect(fitting.length).toBeGreaterThan(pods.length / 4);
    report([`agreed on every node for ${pods.length} ${what}, of which ${fitting.length} fit somewhere.`]);
  }

  it('is refused by every filter, and keeps its nominations while it is asked', () => {
    const messages = [...answers.values()].map(({ message }) => message);
    expect(refusals.filter((refusal) => !messages.some((message) => message.match(refusal)))).toEqual([]);
    const nominated = objects.filter(({ status }) => status?.nominatedNodeName);
    expect(nominated).not.toEqual([]);
    expect(nominated.map(({ metadata }) => answers.get(metadata.uid).nominatedNode)).toEqual(
      nominated.map(({ status }) => status.nominatedNodeName),
    );
  });

  it('gives each stored pod the nodes that the scheduler does', () => {
    const state = stateOfObjects(objects);
    expectAgreement('stored pods', objects.filter(isUnbound), ({ metadata }) => {
      const pod = state.unboundPods().find(({ uid }) => uid === metadata.uid);
      return engine.fitsNow(state, state.workloadOf(pod), pod);
    });
  });

  it('gives each template the nodes that the scheduler gives the pod made from it', () => {
    const state = stateOfObjects(beforeControllersActed(objects));
    expectAgreement('templates', objects.filter(isUnbound).filter(isOwned), ({ metadata }) =>
      engine.fitsNow(
        state,
        state.workloads.find(({ name }) => name === metadata.labels.app),
      ),
    );
  });
});
