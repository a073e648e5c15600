import * as lab from '@taintdeck/lab';
import fc from 'fast-check';
import { sometimes } from './seeded.test-kit';

// Few values of everything, so that pods often meet and often just miss each other.
export const [zoneKey, hostKey] = ['topology.kubernetes.io/zone', 'kubernetes.io/hostname'];
export const namespaceLabels = { shop: { tier: 'front' }, data: { tier: 'back' }, plain: {} };
export const claimsPerNamespace = 24;
export const zone = fc.constantFrom('a', 'b', 'c');
export const namespace = fc.constantFrom('shop', 'shop', 'data', 'plain');
const role = fc.constantFrom('web', 'db', 'cache', 'queue', 'rare');
const topologyKey = fc.constantFrom(zoneKey, zoneKey, hostKey, hostKey, 'rack');
const some = (arbitrary, maxLength) => fc.array(arbitrary, { minLength: 1, maxLength });
const expression = (key, operator, values) => ({ matchExpressions: [{ key, operator, values }] });

const amounts = fc.record({
  cpu: fc.constantFrom(undefined, '50m', '0.1', '250m', '500m'),
  memory: fc.constantFrom(undefined, '64Mi', '200M', '512Mi'),
  'ephemeral-storage': sometimes(fc.constantFrom('1Gi', '6Gi'), 12),
});
const resources = fc.oneof(
  { arbitrary: fc.record({ requests: amounts }), weight: 12 },
  { arbitrary: fc.record({ limits: amounts }), weight: 5 },
  fc.constant({ requests: { cpu: '0' }, limits: { cpu: '500m' } }),
  fc.constant({ limits: { 'example.com/gpu': '1' } }),
);
const wholePod = fc.record({
  cpu: fc.constantFrom(undefined, '2', '2500m'),
  memory: fc.constantFrom(undefined, '2Gi', '3Gi'),
});

/** The number differs by the container's place in the pod, because a pod may not ask for one port twice. */
const container = (name, number, restartPolicy = fc.constant(undefined)) => {
  const port = fc.record({
    containerPort: fc.constant(number),
    hostPort: fc.constantFrom(undefined, number, number),
    protocol: fc.constantFrom(undefined, 'TCP', 'UDP'),
    hostIP: fc.constantFrom(undefined, undefined, '0.0.0.0', '10.0.0.1', '10.0.0.2', '::'),
  });
  const [image, ports] = [fc.constant('example.invalid/pause:1'), sometimes(fc.tuple(port), 3)];
  return fc.record({ name: fc.constant(name), image, resources, ports, restartPolicy });
};
const firstOf = (...members) =>
  fc
    .tuple(fc.integer({ min: 1, max: members.length }), ...members)
    .map(([count, ...all]) => all.slice(0, count));
const sidecarOrNot = fc.constantFrom(undefined, 'Always');

const selector = fc.oneof(
  { arbitrary: role.map((value) => ({ matchLabels: { role: value } })), weight: 8 },
  { arbitrary: fc.tuple(role, role).map((values) => expression('role', 'In', values)), weight: 3 },
  role.map((value) => expression('role', 'NotIn', [value])),
  fc.constantFrom(undefined, {}, expression('role', 'Exists'), { matchLabels: { role: 'nobody' } }),
);
const labelKeys = fc.constantFrom(['version'], ['pod-template-hash'], ['app', 'controller-revision-hash']);
/** The API server refuses label keys without a selector. */
const withKeys = ([rule, keys]) => (rule.labelSelector ? { ...rule, ...keys } : rule);

const term = fc
  .tuple(
    fc.record({
      topologyKey,
      labelSelector: selector,
      namespaces: sometimes(some(namespace, 2), 5),
      namespaceSelector: sometimes(
        fc.constantFrom(
          {},
          { matchLabels: { tier: 'back' } },
          { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } },
          expression('tier', 'NotIn', ['front']),
          expression('tier', 'DoesNotExist'),
        ),
        4,
      ),
    }),
    sometimes(
      fc.oneof(fc.record({ matchLabelKeys: labelKeys }), fc.record({ mismatchLabelKeys: labelKeys })),
      3,
    ),
  )
  .map(withKeys);
const required = (terms) => fc.record({ requiredDuringSchedulingIgnoredDuringExecution: terms });

const policy = fc.constantFrom(undefined, 'Honor', 'Ignore');
const spread = fc
  .tuple(
    fc.record({
      topologyKey,
      labelSelector: selector,
      maxSkew: fc.constantFrom(1, 1, 1, 2),
      whenUnsatisfiable: fc.constant('DoNotSchedule'),
      minDomains: sometimes(fc.integer({ min: 2, max: 4 }), 4),
      nodeAffinityPolicy: policy,
      nodeTaintsPolicy: policy,
    }),
    fc.oneof(
      { arbitrary: sometimes(fc.record({ matchLabelKeys: labelKeys }), 3), weight: 7 },
      fc.constant({ whenUnsatisfiable: 'ScheduleAnyway', minDomains: undefined }),
    ),
  )
  .map(withKeys);

export const claimOptions = fc.record({
  storageClass: fc.constantFrom(undefined, 'anywhere', 'restricted', 'restricted', 'local', 'local', 'local'),
  size: fc.constantFrom('1Gi', '1Gi', '5Gi'),
  accessModes: fc.constantFrom(undefined, undefined, undefined, ['ReadWriteMany'], ['ReadWriteOncePod']),
  volumeMode: sometimes(fc.constant('Block'), 8),
  selector: sometimes(fc.constant({ matchLabels: { speed: 'fast' } }), 8),
});

const disk = fc
  .tuple(fc.constantFrom('one', 'two'), fc.boolean())
  .chain(([id, readOnly]) =>
    fc.constantFrom(
      { gcePersistentDisk: { pdName: id, readOnly } },
      { awsElasticBlockStore: { volumeID: `vol-${id}`, readOnly } },
      { iscsi: { targetPortal: '127.0.0.1', iqn: `iqn.2001-04.com.example:${id}`, lun: 0, readOnly } },
      { rbd: { monitors: ['127.0.0.1'], image: id, readOnly } },
    ),
  );
const volumeSource = fc.oneof(
  {
    // One number more than there are claims, so that some are missing.
    arbitrary: fc
      .nat(claimsPerNamespace)
      .map((n) => ({ persistentVolumeClaim: { claimName: `claim-${n}` } })),
    weight: 4,
  },
  claimOptions.map((options) => ({ ephemeral: { volumeClaimTemplate: { spec: lab.claimSpec(options) } } })),
  { arbitrary: disk, weight: 2 },
);

/** Options for `lab.pod` and its like. One pod in `repelsOneIn` has anti-affinity. */
export const podOptions = (repelsOneIn) =>
  fc.record({
    namespace,
    labels: fc.record({ role, version: fc.constantFrom(undefined, 'v1', 'v2') }),
    tolerations: sometimes(fc.constantFrom([{ operator: 'Exists' }], [{ key: 'team', operator: 'Exists' }])),
    nodeSelector: sometimes(fc.oneof(fc.record({ [zoneKey]: zone }), fc.constant({ rack: 'r1' })), 8),
    hostNetwork: sometimes(fc.constant(true), 5),
    runtimeClassName: sometimes(fc.constant('sandbox'), 8),
    affinity: fc.record({
      podAffinity: sometimes(required(firstOf(term, sometimes(term)).map((all) => all.filter(Boolean))), 5),
      podAntiAffinity: sometimes(required(some(term, 2)), repelsOneIn),
      nodeAffinity: sometimes(
        required(zone.map((not) => ({ nodeSelectorTerms: [expression(zoneKey, 'NotIn', [not])] }))),
        8,
      ),
    }),
    podSpec: fc.record({
      containers: firstOf(container('main', 80), container('second', 443)),
      initContainers: sometimes(
        firstOf(container('first-init', 9000, sidecarOrNot), container('second-init', 9001, sidecarOrNot)),
        3,
      ),
      resources: sometimes(fc.oneof(fc.record({ requests: wholePod }), fc.record({ limits: wholePod })), 10),
      priorityClassName: fc.constantFrom(undefined, undefined, 'low', 'high'),
      topologySpreadConstraints: sometimes(
        fc.uniqueArray(spread, { minLength: 1, maxLength: 2, selector: (each) => each.topologyKey }),
        3,
      ),
      volumes: sometimes(
        some(volumeSource, 2).map((all) => all.map((source, index) => ({ name: `v${index}`, ...source }))),
      ),
    }),
  });
