import {
  detectPoolLabel,
  isDedicated,
  knownTaint,
  managerOf,
  platformOf,
  poolLabelOf,
  poolOf,
  stateOf,
} from '../index';
import { controller, node, ownedBy, taint } from '../records.test-kit';

const labelled = (labels, markers = {}) => node('n', [], { labels, markers });

describe('known taints', () => {
  it.each([
    ['node.kubernetes.io/disk-pressure:NoSchedule', 'no', false],
    ['node.kubernetes.io/disk-pressure:NoExecute', undefined, true],
    ['node.kubernetes.io/out-of-service:NoSchedule', 'care', false],
    ['startup-taint.cluster-autoscaler.kubernetes.io/gpu:NoExecute', 'stuck', false],
    ['nvidia.com/gpu=present:NoSchedule', 'pool', true],
    ['dedicated=ml:PreferNoSchedule', 'yes', false],
    ['constructor:NoSchedule', undefined, true],
  ])('%s has edit %s, dedicated %s', (spec, edit, dedicated) => {
    expect([knownTaint(taint(spec))?.edit, isDedicated(taint(spec))]).toEqual([edit, dedicated]);
  });
});

describe('pools', () => {
  it('are not named by an annotation that is too long to be a name', () => {
    const key = 'cluster.x-k8s.io/owner-name';
    const pools = ['gpu', 'x'.repeat(254)].map((name) => poolOf(labelled({}, { [key]: name }), key));
    expect(pools).toEqual(['gpu', null]);
  });

  it("come from a platform's label before a plain one", () => {
    expect(detectPoolLabel([labelled({ pool: 'a' }), labelled({ pool: 'a', agentpool: 'b' })])).toBe(
      'agentpool',
    );
    expect(detectPoolLabel([labelled({ 'node-pool': 'a' })])).toBe('node-pool');
    expect(detectPoolLabel([labelled({ zone: 'a' })])).toBeNull();
  });

  it('cover managed groups and Karpenter in one cluster', () => {
    const nodes = [
      labelled({ 'eks.amazonaws.com/nodegroup': 'system' }),
      labelled({ 'karpenter.sh/nodepool': 'spot' }),
      labelled({}),
    ];
    expect(nodes.map((each) => poolOf(each, detectPoolLabel(nodes)))).toEqual(['system', 'spot', null]);
  });

  it("follow the cluster's setting", () => {
    expect(
      poolLabelOf(stateOf([labelled({ pool: 'a' })], { comparisonOperators: false, poolLabel: 'rack' })),
    ).toBe('rack');
  });
});

describe('owners', () => {
  it('of a node are its provisioner before its cloud', () => {
    expect(
      platformOf(labelled({ 'eks.amazonaws.com/capacityType': 'SPOT', 'karpenter.sh/nodepool': 'a' })).name,
    ).toBe('Karpenter');
    expect(platformOf(labelled({}, { 'cluster.x-k8s.io/machine': 'm' })).name).toBe('Cluster API');
    expect(platformOf(labelled({ pool: 'a' }))).toBeUndefined();
  });

  const helm = { 'app.kubernetes.io/managed-by': 'Helm', 'meta.helm.sh/release-name': 'shop' };
  it.each([
    [{ markers: helm }, 'helm shop'],
    [{ markers: { ...helm, 'helm.toolkit.fluxcd.io/name': 'store' } }, 'flux store'],
    [
      { markers: { ...helm, 'argocd.argoproj.io/tracking-id': 'app:apps/Deployment:default/web' } },
      'argo-cd app',
    ],
    [{ fieldManager: 'eks' }, 'addon-manager '],
    [ownedBy('Prometheus', 'main'), 'operator Prometheus/main'],
    [ownedBy('Deployment', 'web'), undefined],
    [{ markers: { 'app.kubernetes.io/instance': 'shop' } }, undefined],
  ])('of a workload with %j are %s', (fields, expected) => {
    const manager = managerOf(controller('ReplicaSet', 'web', {}, fields));
    expect(manager && `${manager.type} ${manager.name}`).toBe(expected);
  });
});
