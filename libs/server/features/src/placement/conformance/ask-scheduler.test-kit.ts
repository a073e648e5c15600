import * as lab from '@taintdeck/lab';
import { nameOf, patience } from './seeded.test-kit';
import { storedObjects } from '@taintdeck/kube/state-of-objects.test-kit';

/**
 * For each unbound pod, by its UID: the nodes that pass all of the real scheduler's filters, and its message.
 * An extender is handed those nodes and refuses them all, so nothing is bound and every answer is about one state.
 */
export async function askScheduler(plane) {
  const passed = new Map();
  const extender = await lab.startReceiver();
  extender.reply = ({ body }) => {
    const { Pod, NodeNames } = JSON.parse(body);
    // A nominated pod's own node comes in a call of its own.
    passed.set(Pod.metadata.uid, new Set([...(passed.get(Pod.metadata.uid) ?? []), ...NodeNames]));
    const FailedAndUnresolvableNodes = Object.fromEntries(NodeNames.map((name) => [name, 'fits']));
    return { status: 200, body: JSON.stringify({ NodeNames: [], FailedAndUnresolvableNodes }) };
  };
  const scheduler = await lab.startScheduler(plane, {
    percentageOfNodesToScore: 100,
    extenders: [{ urlPrefix: extender.url, filterVerb: 'filter', nodeCacheCapable: true, httpTimeout: '2m' }],
  });
  try {
    const conditionOf = (pod) => pod.status.conditions?.find(({ type }) => type === 'PodScheduled');
    const pods = await lab.eventually(async () => {
      const unbound = (await storedObjects(plane, ['Pod'])).filter(({ spec }) => !spec.nodeName);
      const untried = unbound.filter((pod) => !conditionOf(pod));
      if (untried.length > 0) throw new Error(`The scheduler has yet to try ${untried.map(nameOf)}.`);
      return unbound;
    }, patience);
    return new Map(
      pods.map((pod) => [
        pod.metadata.uid,
        {
          nodes: [...(passed.get(pod.metadata.uid) ?? [])].sort(),
          message: conditionOf(pod).message.replace(/\.? (no new claims|preemption:).*/, ''),
          nominatedNode: pod.status.nominatedNodeName,
        },
      ]),
    );
  } finally {
    await scheduler.stop();
    extender.stop();
  }
}
