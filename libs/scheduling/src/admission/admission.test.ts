import { app } from '../impact/edits.test-kit';
import { defaultClusterSettings, explain, findingsOf, schedulableOn, stateOf } from '../index';
import { codes, controller, exists, node, ownedBy, pod, record } from '../records.test-kit';
import { admissionDefaults } from '../tolerations/additions';

const gpu = 'nvidia.com/gpu';
const wantsGpu = { requests: { [gpu]: 1 } };
const gpuNode = (labels = {}) => node('g', [`${gpu}:NoSchedule`], { labels, allocatable: { [gpu]: 2 } });
const onGke = gpuNode({ 'cloud.google.com/gke-nodepool': 'gpu' });
const train = controller('Deployment', 'train', wantsGpu);
const other = (...tolerations) =>
  pod('other', { ...wantsGpu, tolerations: [...admissionDefaults, ...tolerations] }, { nodeName: 'g' });
const nodesOf = (state, name) =>
  schedulableOn(
    state,
    state.workloads.find((each) => each.name === name),
  );

describe('ExtendedResourceToleration', () => {
  it.each([
    ['nothing', [gpuNode()], undefined, { on: false, source: 'default' }],
    ['the platform', [onGke], undefined, { on: true, source: 'platform' }],
    [
      'a pod that got the toleration',
      [gpuNode(), other(exists(gpu, 'NoSchedule'))],
      undefined,
      { on: true, source: 'pods' },
    ],
    ['a pod that did not, over the platform', [onGke, other()], undefined, { on: false, source: 'pods' }],
    ['the setting, over the pods', [gpuNode(), other()], true, { on: true, source: 'setting' }],
  ])('is inferred from %s', (_, records, set, status) => {
    const state = stateOf([...records, train], {
      ...defaultClusterSettings,
      admission: { ExtendedResourceToleration: set },
    });
    expect(state.admission.plugins.ExtendedResourceToleration).toEqual(status);
    expect(nodesOf(state, 'train')).toEqual(status.on ? ['g'] : []);
  });

  it('is named as a reason to doubt the error, where nothing shows it', () => {
    const [finding] = findingsOf(stateOf([gpuNode(), train]), { now: new Date(0) });
    expect(finding.reason.code).toBe('finding_unschedulable_device');
  });
});

describe("a namespace's annotations", () => {
  const nodes = [node('plain'), node('own', ['team:NoSchedule'], { labels: { team: 'a' } })];
  const annotated = (fields) => record('Namespace', 'default', { labels: {}, ...fields });
  const rules = annotated({ nodeSelector: { team: 'a' }, defaultTolerations: [exists('team')] });
  const blockers = (namespace, template) => {
    const state = stateOf([...nodes, namespace, controller('Deployment', 'web', template)]);
    return codes(explain(state, state.workloads[0], nodes[0]).blockers.map(({ reason }) => reason));
  };

  it('add a selector and tolerations to its workloads alone', () => {
    const elsewhere = controller('Deployment', 'far', {}, { namespace: 'other' });
    const state = stateOf([...nodes, rules, controller('Deployment', 'web'), elsewhere]);
    expect([nodesOf(state, 'web'), nodesOf(state, 'far')]).toEqual([['own'], ['plain']]);
  });

  it('do nothing where its pods show that the plugin is off', () => {
    const state = stateOf([
      ...nodes,
      annotated({ nodeSelector: { team: 'a' } }),
      ...app('ReplicaSet', 'web', ['plain']),
    ]);
    expect(nodesOf(state, 'web')).toEqual(['plain']);
  });

  it('refuse a pod that contradicts them', () => {
    expect(blockers(rules, { nodeSelector: { team: 'b' } })).toContain('blocked_by_namespace_conflict');
    expect(blockers(annotated({ allowedTolerations: [exists('team')] }), {})).toEqual([
      'blocked_by_toleration_allow_list',
    ]);
  });
});

describe('what a webhook adds', () => {
  const nodes = [node('plain'), node('spot', ['spot:NoSchedule'], { labels: { spot: 'yes' } })];
  const owners = [
    controller('Deployment', 'web'),
    controller('ReplicaSet', 'web-1', {}, ownedBy('Deployment', 'web')),
  ];
  const added = { tolerations: [...admissionDefaults, exists('spot')], nodeSelector: { spot: 'yes' } };
  const made = (name, spec, fields) =>
    pod(name, spec, { ...ownedBy('ReplicaSet', 'web-1'), nodeName: 'spot', ...fields });
  const placed = (...pods) => nodesOf(stateOf([...nodes, ...owners, ...pods]), 'web');

  it('is read from the newest pod', () => {
    const [earlier, later] = [{ createdAt: '2026-01-01T00:00:00Z' }, { createdAt: '2026-02-01T00:00:00Z' }];
    expect(placed(made('a', {}, earlier), made('b', added, later))).toEqual(['spot']);
    expect(placed(made('a', {}, later), made('b', added, earlier))).toEqual(['plain']);
  });

  it('is not read from a pod that somebody edited', () => {
    expect(placed(made('a', added, { details: { edited: true } }))).toEqual(['plain']);
  });
});
