import * as lab from '@taintdeck/lab';
import fc from 'fast-check';
import * as random from './random-pods.test-kit';
import { hostKey, zone, zoneKey } from './random-pods.test-kit';
import { draw, inParallel, nameOf, patience, sometimes } from './seeded.test-kit';
import { storedObjects } from '@taintdeck/kube/state-of-objects.test-kit';

const nodeNames = Array.from({ length: 20 }, (_, index) => `node-${index}`);
const nodeName = fc.constantFrom(...nodeNames);
const betaZoneKey = 'failure-domain.beta.kubernetes.io/zone';
const drivers = ['csi.example.com', 'other.example.com'];
const withMetadata = (object, fields) => ({ ...object, metadata: { ...object.metadata, ...fields } });

const nodeOptions = fc.record({
  labels: fc.record({
    [zoneKey]: fc.oneof({ arbitrary: zone, weight: 8 }, fc.constant(undefined)),
    [betaZoneKey]: sometimes(zone, 8),
    rack: fc.constantFrom(undefined, '', 'r1', 'r1', 'r2', 'r3'),
  }),
  taints: sometimes(fc.constantFrom(['team=a:NoSchedule'], ['other:NoSchedule']), 4),
  unschedulable: sometimes(fc.constant(true), 8),
  allocatable: fc.record({
    cpu: fc.constantFrom('2', '3', '4', '8'),
    memory: fc.constantFrom('2Gi', '4Gi', '16Gi'),
    pods: fc.constantFrom('4', '110', '110', '110'),
    'ephemeral-storage': fc.constantFrom(undefined, '6Gi', '100Gi'),
    'example.com/gpu': fc.constantFrom(undefined, '1', '2'),
  }),
});
const limit = fc.constantFrom(undefined, 1, 2, 3);
const attachLimits = fc.record({ [drivers[0]]: limit, [drivers[1]]: limit, 'ebs.csi.aws.com': limit });
const migrated = { 'storage.alpha.kubernetes.io/migrated-plugins': 'kubernetes.io/aws-ebs' };

const reach = fc.oneof(
  fc.record({ [zoneKey]: fc.tuple(zone) }),
  fc.record({ [hostKey]: fc.tuple(nodeName, nodeName, nodeName) }),
);
const boundOptions = fc.record({
  storageClass: fc.constant('anywhere'),
  driver: fc.constantFrom(...drivers),
  accessModes: sometimes(fc.constant(['ReadWriteOncePod']), 4),
  reachableFrom: sometimes(reach),
  labels: sometimes(
    fc.constantFrom(
      { [zoneKey]: 'a' },
      { [zoneKey]: 'b__c' },
      { [betaZoneKey]: 'b' },
      { [betaZoneKey]: 'a__c' },
    ),
    3,
  ),
});
const freeVolumeOptions = fc.record({
  storageClass: fc.constantFrom('local', 'local', 'local', 'restricted'),
  size: fc.constantFrom('1Gi', '2Gi', '10Gi'),
  accessModes: fc.constantFrom(undefined, ['ReadWriteOnce', 'ReadWriteMany'], ['ReadWriteOncePod']),
  volumeMode: sometimes(fc.constant('Block'), 6),
  labels: sometimes(fc.constant({ speed: 'fast' }), 3),
  reachableFrom: reach,
});

/** Each gives the objects of one claim, from its name and namespace. */
const made = (arbitrary, weight, make) => ({
  arbitrary: arbitrary.map((drawn) => (name, namespace) => make(name, { ...drawn, namespace })),
  weight,
});
const claimMakers = fc.oneof(
  made(boundOptions, 10, lab.boundClaim),
  made(random.claimOptions, 5, (name, options) => [lab.claim(name, options)]),
  made(
    fc.record({ nodeName, storageClass: fc.constantFrom('anywhere', 'restricted', 'local') }),
    2,
    (name, options) => [
      lab.claim(name, {
        ...options,
        annotations: { 'volume.kubernetes.io/selected-node': options.nodeName },
      }),
    ],
  ),
  made(freeVolumeOptions, 1, (name, options) => [lab.boundClaim(name, options)[0], lab.claim(name, options)]),
  made(fc.record({ storageClass: fc.constantFrom('immediate', 'missing', '') }), 1, (name, options) => [
    lab.claim(name, options),
  ]),
);

// No pod preempts, so that asking about one changes nothing for the next.
const never = { preemptionPolicy: 'Never' };
const classes = [
  lab.priorityClass('low', 10, never),
  lab.priorityClass('usual', 100, { ...never, globalDefault: true }),
  lab.priorityClass('high', 1000, never),
  lab.runtimeClass('sandbox', { overhead: { cpu: '750m', memory: '600Mi' } }),
  withMetadata(lab.storageClass('anywhere'), {
    annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' },
  }),
  lab.storageClass('restricted', {
    provisioner: drivers[1],
    allowedTopologies: [
      { matchLabelExpressions: [{ key: zoneKey, values: ['a'] }] },
      {
        matchLabelExpressions: [
          { key: zoneKey, values: ['b', 'c'] },
          { key: 'rack', values: ['r1'] },
        ],
      },
    ],
  }),
  lab.storageClass('local', { provisioner: 'kubernetes.io/no-provisioner' }),
  lab.storageClass('immediate', { volumeBindingMode: 'Immediate' }),
];

const gates = sometimes(fc.constant([{ name: 'example.com/wait' }]), 40);
const askingOptions = fc
  .tuple(random.podOptions(4), gates)
  .map(([options, schedulingGates]) => ({ ...options, podSpec: { ...options.podSpec, schedulingGates } }));

/**
 * Fills a plane that runs controllers but no scheduler. It ends with unbound pods of two sorts:
 * ownerless ones, and one for each controller, made from its template.
 */
export async function seedBusyCluster(plane, round) {
  let salt = round * 100;
  const take = (arbitrary, count) => draw(arbitrary, count, salt++);
  const createAll = (objects) => inParallel(objects, (object) => plane.create(object));
  const namespaces = Object.entries(random.namespaceLabels).map(([name, labels]) =>
    lab.namespace(name, { labels }),
  );
  await createAll([
    ...namespaces,
    ...classes,
    ...take(nodeOptions, nodeNames.length).map((options, index) => lab.node(nodeNames[index], options)),
    ...take(attachLimits, nodeNames.length - 3).map((limits, index) =>
      withMetadata(lab.csiNode(nodeNames[index], limits), { annotations: migrated }),
    ),
  ]);
  await seedStorage(plane, take, createAll);
  await seedResidents(plane, take);
  await createAll(take(askingOptions, 300).map((options, index) => lab.pod(`asking-${index}`, options)));
  await inParallel(take(fc.tuple(random.podOptions(3), nodeName), 8), async ([options, node], index) => {
    const pod = await plane.create(lab.pod(`nominated-${index}`, options));
    await setStatus(plane, pod, { nominatedNodeName: node });
  });
  await seedControllers(plane, take, createAll);
}

const setStatus = (plane, object, status) => plane.patch(`${lab.pathOf(object)}/status`, { status });

async function seedStorage(plane, take, createAll) {
  const claimed = await createAll(
    Object.keys(random.namespaceLabels).flatMap((namespace) =>
      take(claimMakers, random.claimsPerNamespace).flatMap((make, index) =>
        make(`claim-${index}`, namespace),
      ),
    ),
  );
  const free = await createAll(
    take(freeVolumeOptions, 14).map((each, index) => lab.volume(`free-${index}`, each)),
  );
  await inParallel(free.slice(2), (volume) => setStatus(plane, volume, { phase: 'Available' }));
  const [volumes, claims] = ['PersistentVolume', 'PersistentVolumeClaim'].map((kind) =>
    claimed.filter((object) => object.kind === kind),
  );
  await createAll(take(nodeName, 10).map((node, index) => lab.attachment(volumes[index], node)));
  // Its finalizer holds the second one, since no controller here lifts that.
  await setStatus(plane, claims.at(-1), { phase: 'Lost' });
  await plane.remove(lab.pathOf(claims.at(-2)));
}

async function seedResidents(plane, take) {
  const fate = sometimes(fc.constantFrom('terminating', 'terminating', 'Succeeded', 'Failed', 'resized'), 3);
  await inParallel(
    take(fc.tuple(random.podOptions(7), nodeName, fate), 55),
    async ([options, node, end], index) => {
      const wanted = lab.pod(`resident-${index}`, { ...options, nodeName: node });
      const pod = await plane.create(withMetadata(wanted, { finalizers: ['example.com/observe'] }));
      if (end === 'terminating') await plane.remove(lab.pathOf(pod));
      else if (end === 'resized') {
        const requests = { cpu: '1500m' };
        const main = { name: 'main', allocatedResources: requests, resources: { requests } };
        await setStatus(plane, pod, { phase: 'Running', containerStatuses: [main] });
      } else if (end) await setStatus(plane, pod, { phase: end });
    },
  );
}

/** Some controllers get bound pods too, so that the labels which they generate matter. */
async function seedControllers(plane, take, createAll) {
  const shape = fc.record({
    options: askingOptions,
    make: fc.constantFrom(lab.deployment, lab.deployment, lab.statefulSet, lab.statefulSet, lab.job),
    homes: sometimes(fc.array(nodeName, { minLength: 1, maxLength: 2 }), 10),
    claim: random.claimOptions,
    existingClaim: sometimes(claimMakers),
  });
  const shapes = take(shape, 150).map((each, index) => ({
    ...each,
    name: `template-${index}`,
    homes: each.options.podSpec.schedulingGates ? [] : (each.homes ?? []),
  }));
  await inParallel(shapes, async ({ name, options, make, homes, claim, existingClaim }) => {
    const hasClaims = make === lab.statefulSet;
    if (hasClaims && existingClaim)
      await createAll(existingClaim(`own-${name}-${homes.length}`, options.namespace));
    const volumeClaimTemplates = [{ metadata: { name: 'own' }, spec: lab.claimSpec(claim) }];
    const spec = hasClaims ? { volumeClaimTemplates } : {};
    await plane.create(make(name, { ...options, spec, replicas: homes.length + 1 }));
  });
  const podsOf = (pods, name) => pods.filter(({ metadata }) => metadata.labels?.app === name);
  const pods = await lab.eventually(async () => {
    const [pods, claims] = [
      await storedObjects(plane, ['Pod']),
      await storedObjects(plane, ['PersistentVolumeClaim']),
    ];
    const claimNames = new Set(claims.map(nameOf));
    const lacksClaim = ({ metadata, spec }) =>
      !metadata.deletionTimestamp &&
      spec.volumes?.some(({ name, ephemeral }) => ephemeral && !claimNames.has(`${metadata.name}-${name}`));
    const awaited = shapes.filter(({ name, homes }) => podsOf(pods, name).length <= homes.length);
    const names = [...awaited.map(({ name }) => name), ...pods.filter(lacksClaim).map(nameOf)];
    if (names.length > 0) throw new Error(`The controllers have yet to make the pods or claims of ${names}.`);
    return pods;
  }, patience);
  await inParallel(shapes, async ({ name, homes }) => {
    for (const [index, home] of homes.entries()) {
      const pod = podsOf(pods, name)[index];
      const { status } = await plane.request('POST', `${lab.pathOf(pod)}/binding`, {
        metadata: { name: nameOf(pod) },
        target: { name: home },
      });
      if (status !== 201) throw new Error(`Binding ${nameOf(pod)} answered ${status}.`);
    }
  });
}
