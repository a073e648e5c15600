import * as lab from '@taintdeck/lab';
import fc from 'fast-check';
import { hostKey, zoneKey } from './random-pods.test-kit';
import { draw, sometimes } from './seeded.test-kit';

export const maintenance = { key: 'maintenance', effect: 'NoExecute' };
export const priorityClasses = [lab.priorityClass('raised', 100), lab.priorityClass('urgent', 1000)];

const of = (app) => ({ matchLabels: { app } });
const spread = (topologyKey, app, fields) => ({
  spread: [
    { topologyKey, labelSelector: of(app), maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...fields },
  ],
});
const terms = (topologyKey, app) => ({
  requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: of(app) }],
});

/** Each is given the workload's own name and that of another workload. */
const rules = {
  zoneSpread: (own) => spread(zoneKey, own),
  looseZoneSpread: (own) => spread(zoneKey, own, { maxSkew: 2 }),
  hostSpread: (own) => spread(hostKey, own),
  spreadHonouringTaints: (own) => spread(zoneKey, own, { nodeTaintsPolicy: 'Honor' }),
  spreadOverThreeZones: (own) => spread(zoneKey, own, { nodeTaintsPolicy: 'Honor', minDomains: 3 }),
  spreadOfOther: (_, other) => spread(zoneKey, other),
  onePerHost: (own) => ({ podAntiAffinity: terms(hostKey, own) }),
  onePerZone: (own) => ({ podAntiAffinity: terms(zoneKey, own) }),
  apartFromOther: (_, other) => ({ podAntiAffinity: terms(hostKey, other) }),
  togetherInZone: (own) => ({ podAffinity: terms(zoneKey, own) }),
  besideOther: (_, other) => ({ podAffinity: terms(hostKey, other) }),
  inZoneOfOther: (_, other) => ({ podAffinity: terms(zoneKey, other) }),
  hostPort: () => ({ ports: [{ containerPort: 80, hostPort: 80 }] }),
  firstZone: () => ({ onlyFirstZone: true }),
  tolerant: () => ({ tolerations: [{ key: maintenance.key, operator: 'Exists' }] }),
};

const rule = fc.constantFrom(...Object.keys(rules));
const workloadShape = fc.record({
  type: fc.constantFrom('Deployment', 'Deployment', 'Deployment', 'OrderedReady', 'Parallel'),
  replicas: fc.integer({ min: 1, max: 5 }),
  cpu: fc.constantFrom('250m', '500m', '500m', '1', '1500m'),
  rules: fc.tuple(fc.oneof({ arbitrary: rule, weight: 3 }, fc.constant(undefined)), sometimes(rule, 4)),
  volumeReach: fc.constantFrom(undefined, zoneKey, zoneKey, hostKey),
  priority: fc.constantFrom(undefined, 'raised', 'urgent'),
  firstHome: fc.nat(8),
});
const scenarioShape = fc.record({
  nodeCount: fc.integer({ min: 4, max: 7 }),
  cpu: fc.constantFrom('2', '3', '32', '32'),
  workloads: fc.array(workloadShape, { minLength: 3, maxLength: 5 }),
  hasPriorities: fc.constantFrom(false, false, true),
  targets: fc.constantFrom([0], [1], [0, 1], [0, 3, 6], [0, 3, 6]),
  // The engine plays a small case through in every order, and must prove its answer for a larger one.
  size: fc.constantFrom(1, 1, 1, 3),
});

/** What random draws seldom give. Each comes twice, for both kinds of event. */
const rareShapes = [
  // Ordinal 0 loses its zone, and holds back others that would find a node.
  { type: 'OrderedReady', replicas: 5, rules: [], volumeReach: zoneKey, firstHome: 1 },
  // Pods that keep their names compete for too few places.
  { type: 'Parallel', replicas: 3, rules: ['onePerHost'] },
  { type: 'OrderedReady', replicas: 3, rules: ['onePerHost'] },
].flatMap((workload) =>
  Array(2).fill({
    nodeCount: 4,
    cpu: '32',
    size: 1,
    targets: [0, 1],
    workloads: [{ cpu: '1', ...workload }],
  }),
);

/**
 * Small clusters that share a control plane and nothing else: each has its own namespace, nodes and zones.
 * The targets of every second one are tainted, and those of the others are deleted.
 */
export const scenarios = (count) =>
  [...draw(scenarioShape, count, 50), ...rareShapes].map((shape, index) => {
    const name = `case-${index}`;
    const nodes = Array.from({ length: shape.nodeCount * shape.size }, (_, at) =>
      lab.node(`${name}-node-${at}`, {
        labels: { scenario: name, [zoneKey]: `${name}-zone-${at % 3}` },
        allocatable: { cpu: shape.hasPriorities ? '3' : shape.cpu },
      }),
    );
    // It fills the cluster with pods of the lowest priority, so that others must preempt them.
    const filler = { namespace: name, nodeSelector: { scenario: name }, requests: { cpu: '1' } };
    const fillers = shape.hasPriorities
      ? [lab.deployment('filler', { ...filler, replicas: 3 * nodes.length })]
      : [];
    return {
      name,
      event: index % 2 ? 'deletion' : 'taint',
      targets: nodes.filter((_, at) => shape.targets.includes(at % 9)).map(({ metadata }) => metadata.name),
      objects: [
        ...nodes,
        ...shape.workloads.flatMap((_, at) => workloadObjects(name, nodes, shape, at)),
        ...fillers,
      ],
    };
  });

function workloadObjects(namespace, nodes, { workloads, hasPriorities, size }, index) {
  const { type, cpu, volumeReach, priority, firstHome } = workloads[index];
  const replicas = workloads[index].replicas * size;
  const [name, other] = [`app-${index}`, `app-${index === 0 ? 1 : index - 1}`];
  const chosen = workloads[index].rules.filter(Boolean).map((each) => rules[each](name, other));
  const { spread, podAffinity, podAntiAffinity, ports, onlyFirstZone, tolerations } = Object.assign(
    {},
    ...chosen,
  );
  const options = {
    namespace,
    replicas,
    tolerations,
    nodeSelector: { scenario: namespace, ...(onlyFirstZone && { [zoneKey]: `${namespace}-zone-0` }) },
    affinity: { podAffinity, podAntiAffinity },
    podSpec: {
      containers: [
        { name: 'main', image: 'example.invalid/pause:1', ports, resources: { requests: { cpu } } },
      ],
      topologySpreadConstraints: spread,
      priorityClassName: hasPriorities ? priority : undefined,
    },
  };
  if (type === 'Deployment') return [lab.deployment(name, options)];
  const volumeClaimTemplates = volumeReach && [{ metadata: { name: 'data' }, spec: lab.claimSpec() }];
  const claims = Array.from({ length: volumeReach ? replicas : 0 }, (_, ordinal) => {
    const { labels } = nodes[(firstHome + ordinal) % nodes.length].metadata;
    const reachableFrom = { [volumeReach]: [labels[volumeReach]] };
    return lab.boundClaim(`data-${name}-${ordinal}`, { namespace, reachableFrom });
  });
  const spec = { podManagementPolicy: type, volumeClaimTemplates };
  return [...claims.flat(), lab.statefulSet(name, { ...options, spec })];
}
