import { recordKinds } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { Interner, sameRecord, slim } from './index';

const tolerations = [{ key: 'gpu', operator: 'Exists', effect: 'NoSchedule' }];
const containers = [
  { env: [{ name: 'PASSWORD', value: 'hunter2' }], resources: { requests: { cpu: '0.5' } } },
];
const replica = (name, spec = {}) => ({
  metadata: {
    name,
    uid: name,
    labels: { tier: 'front', app: 'web' },
    annotations: { note: 'hunter2' },
    ownerReferences: [{ kind: 'ReplicaSet', name: 'web-1', uid: 'rs', controller: true }],
  },
  spec: { nodeName: `node-${name}`, tolerations, containers, ...spec },
});
const slimAlone = (kind, object) => slim(kind, object, new Interner());

describe('slim records', () => {
  it('keep scheduling fields only', () => {
    const pod = slimAlone('Pod', replica('a'));
    expect(pod).toMatchObject({
      namespace: 'default',
      nodeName: 'node-a',
      admitted: true,
      owner: { uid: 'rs' },
    });
    expect(pod.spec).toMatchObject({ tolerations, requests: { cpu: 500 }, nodeName: null, unmodelled: [] });
    expect(JSON.stringify(pod)).not.toContain('hunter2');
  });

  it.each(recordKinds)('accept a %s manifest full of nulls', (kind) => {
    const spec = { taints: null, template: null, tolerations: null, containers: null, affinity: null };
    const record = slimAlone(kind, { metadata: { name: 'x', labels: null }, spec, status: null });
    expect(record).toEqual(slimAlone(kind, { metadata: { name: 'x' } }));
    expect(record).toMatchObject({
      kind,
      uid: expect.stringMatching(/^\w+\/(default)?\/x$/),
      resourceVersion: '',
    });
  });

  it('tell a manifest from a stored pod, and a mirror pod from an owned one', () => {
    expect(slimAlone('Pod', { metadata: { name: 'x' } }).admitted).toBe(false);
    const ownerReferences = [{ kind: 'Node', name: 'n', controller: true }];
    expect(slimAlone('Pod', { metadata: { ownerReferences } })).toMatchObject({ mirror: true, owner: null });
  });

  it("keep a newer Kubernetes' taint fields, for the guard", () => {
    const taints = [{ key: 'a', effect: 'NoDrain', propagation: 'Always' }];
    expect(slimAlone('Node', { spec: { taints } }).taints).toEqual(taints);
  });

  it("read a CronJob's template and markers, and a Job's progress", () => {
    const annotations = { 'meta.helm.sh/release-name': 'shop', other: 'x' };
    const jobTemplate = { spec: { template: { spec: { tolerations } } } };
    const cronJob = slimAlone('CronJob', { metadata: { annotations }, spec: { suspend: true, jobTemplate } });
    expect(cronJob).toMatchObject({ paused: true, replicas: null, template: { tolerations } });
    expect(cronJob.markers).toEqual({ 'meta.helm.sh/release-name': 'shop' });

    const podFailurePolicy = {
      rules: [{ action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] }],
    };
    const { job } = slimAlone('Job', { spec: { podFailurePolicy }, status: { failed: 2, startTime: 't' } });
    expect(job).toEqual({
      started: true,
      finished: false,
      retriesLeft: 4,
      ignoresDisruption: true,
      waitsForTermination: true,
    });
  });

  it.each([
    [['volumes'], { volumes: [{ name: 'v', persistentVolumeClaim: {} }] }],
    [[], { volumes: [{ name: 'v', projected: {} }], containers: [{ ports: [{ containerPort: 80 }] }] }],
    [['host-ports'], { hostNetwork: true, containers: [{ ports: [{ containerPort: 80 }] }] }],
    [['topology-spread'], { topologySpreadConstraints: [{ whenUnsatisfiable: 'DoNotSchedule' }] }],
    [[], { topologySpreadConstraints: [{ whenUnsatisfiable: 'ScheduleAnyway' }] }],
    [
      ['pod-affinity'],
      { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{}] } } },
    ],
  ])('name %j as not modelled in %j', (features, spec) => {
    expect(slimAlone('Pod', { spec }).spec.unmodelled).toEqual(features);
  });

  it('keep any label as data', () => {
    const key = fc.oneof(fc.constantFrom('__proto__', 'constructor'), fc.string());
    fc.assert(
      fc.property(fc.array(fc.tuple(key, fc.string())), (entries) => {
        const { labels } = slimAlone('Node', { metadata: { labels: Object.fromEntries(entries) } });
        expect(new Map(Object.entries(labels))).toEqual(new Map(entries));
      }),
      { seed: 1 },
    );
  });
});

describe('the interner', () => {
  it('shares parts between replicas, also with one read back from storage', () => {
    const interner = new Interner();
    const [a, b] = ['a', 'b'].map((name) => slim('Pod', replica(name), interner));
    const reversed = (_key, value) =>
      value && typeof value === 'object' && !Array.isArray(value)
        ? Object.fromEntries(Object.entries(value).reverse())
        : value;
    const stored = interner.adopt(JSON.parse(JSON.stringify(b, reversed)));
    for (const part of ['spec', 'labels', 'owner']) {
      expect(b[part]).toBe(a[part]);
      expect(stored[part]).toBe(a[part]);
    }
    expect(stored).toEqual(b);
  });

  it('shares the tolerations of daemon pods, each pinned to its own node', () => {
    const interner = new Interner();
    const [a, b] = ['a', 'b'].map((name) => {
      const nodeSelectorTerms = [{ matchFields: [{ key: 'metadata.name', operator: 'In', values: [name] }] }];
      const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } };
      return slim('Pod', replica(name, { affinity: { nodeAffinity } }), interner).spec;
    });
    expect(a.tolerations).toBe(b.tolerations);
    expect(b.requiredAffinity[0].matchFields[0].values).toEqual(['b']);
  });

  it("keeps shared specs while a StatefulSet's pods, each with its own claim, pass through", () => {
    const interner = new Interner(16);
    const { spec } = slim('Pod', replica('first'), interner);
    const podAntiAffinity = { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'zone' }] };
    const pods = Array.from({ length: 200 }, (_, ordinal) => {
      const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: `data-db-${ordinal}` } }];
      return slim('Pod', replica(`db-${ordinal}`, { volumes, affinity: { podAntiAffinity } }), interner);
    });
    expect(slim('Pod', replica('last'), interner).spec).toBe(spec);
    expect(new Set(pods.map((pod) => pod.spec.constraints.podAntiAffinity)).size).toBe(1);
    expect(pods[7].spec.constraints.volumes).toEqual([
      { type: 'claim', name: 'data', claimName: 'data-db-7' },
    ]);
  });

  it('stays bounded under churn, and keeps what is still in use', () => {
    const interner = new Interner(16);
    const { spec } = slim('Pod', replica('first'), interner);
    for (let index = 0; index < 2000; index++) {
      const pod = replica(`pod-${index}`);
      pod.metadata.labels.index = `${index}`;
      expect(slim('Pod', pod, interner).spec).toBe(spec);
    }
    expect(interner.size).toBeLessThan(200);
  });
});

describe('sameRecord', () => {
  it('ignores the version and nothing else', () => {
    const pod = slimAlone('Pod', replica('a'));
    expect(sameRecord(pod, { ...slimAlone('Pod', replica('a')), resourceVersion: '9' })).toBe(true);
    expect(sameRecord(pod, slimAlone('Pod', replica('a', { tolerations: [] })))).toBe(false);
    const labelled = (resourceVersion) => ({ ...pod, labels: { resourceVersion } });
    expect(sameRecord(labelled('1'), labelled('2'))).toBe(false);
  });
});
