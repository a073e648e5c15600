import { controller, node, ownedBy, pod } from '@taintdeck/kube/records.test-kit';
import { ClusterStore, subjectOf } from '@taintdeck/scheduling';
import { planAttribution } from '../records/attribution';
import { hashOf } from '../records/change-record';
import { Recorder } from './recorder';

const live = { earliestAt: null, baseline: false, watched: true };
const ana = { type: 'user', id: '1', name: 'ana' };
const plan = { id: 'plan', reason: 'Why', author: ana, appliedBy: null, approval: null };

function recording(...records) {
  const store = new ClusterStore();
  const entries = [];
  const state = () => store.state();
  const recorder = new Recorder({
    clock: { now: () => new Date(0) },
    append: (entry) => entries.push(entry),
    poolOf: () => null,
    state,
  });
  /** Gives what these records add to history. */
  const see = (seen, certainty = live) => {
    entries.length = 0;
    for (const record of seen) store.put(record);
    recorder.seeAllNodes(state().nodes, certainty, recorder.clock.next());
    recorder.seeAllWorkloads(state(), certainty, recorder.clock.next());
    return written();
  };
  const written = () => ({
    changes: entries.flatMap(({ changes = [] }) => changes),
    versions: entries.flatMap(({ versions = [] }) => versions),
  });
  see(records, { ...live, baseline: true });
  return { recorder, see, written };
}

const labelled = (labels) => node('a', [], { labels });
const affinity = (key, ...values) => ({
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values }] }],
      },
    },
  },
});

describe('a change of labels', () => {
  it.each([
    ['a node selector', { nodeSelector: { disk: 'ssd' } }],
    ['node affinity', affinity('disk', 'ssd')],
    [
      'a spread constraint',
      {
        topologySpreadConstraints: [{ topologyKey: 'disk', maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule' }],
      },
    ],
  ])('is recorded when %s reads one', (_, spec) => {
    const { see } = recording(labelled({ disk: 'ssd', beat: '1' }), controller('Deployment', 'web', spec));
    const { changes } = see([labelled({ beat: '2' })]);
    expect(changes).toMatchObject([{ type: 'labels', keys: ['disk'], actorType: 'external' }]);
    expect([changes[0].before, changes[0].after]).toEqual([{ disk: 'ssd' }, {}]);
  });

  it('names the tool that set one, and none for a removal', () => {
    const web = controller('Deployment', 'web', { nodeSelector: { disk: 'ssd' } });
    const { see } = recording(labelled({}), web);
    const managerOf = (labels, labelManagers) =>
      see([{ ...labelled(labels), labelManagers }]).changes[0].fieldManager;
    expect(managerOf({ disk: 'ssd', a: '1' }, { a: 'kubelet', disk: 'kubectl-label' })).toBe('kubectl-label');
    expect(managerOf({ a: '1' }, { a: 'kubelet' })).toBeNull();
  });

  it('that nothing reads opens a version, and is no change', () => {
    const { see } = recording(
      labelled({ beat: '1' }),
      controller('Deployment', 'web', affinity('disk', 'ssd')),
    );
    expect(see([labelled({ beat: '2' })])).toMatchObject({ changes: [], versions: [{ category: 'Node' }] });
  });
});

describe('a change of selectors', () => {
  const web = (spec) => controller('Deployment', 'web', spec);
  const child = (name, disk, fields) =>
    controller(
      'Deployment',
      name,
      { nodeSelector: { disk } },
      { ...ownedBy('ArgoCD', 'x'), replicas: 1, ...fields },
    );

  it('names only the keys whose demands changed', () => {
    const nodeSelector = { os: 'linux' };
    const { see } = recording(web({ nodeSelector, ...affinity('zone', 'a') }));
    expect(see([web({ nodeSelector, ...affinity('zone', 'a', 'b') })]).changes).toMatchObject([
      { type: 'selectors', keys: ['zone'], resourceVersion: '1' },
    ]);
  });

  it('is not recorded for another edit of the template', () => {
    const { see } = recording(web(affinity('zone', 'a')));
    expect(see([web({ ...affinity('zone', 'a'), hostNetwork: true })]).changes).toEqual([]);
  });

  it.each(['a', 'b'])("is recorded under the owner, for an operator's controller %s", (name) => {
    const { see } = recording(child('a', 'a'), child('b', 'b'));
    expect(see([child(name, 'new')]).changes).toMatchObject([
      { name: 'x', before: { nodeSelector: { disk: name } }, after: { nodeSelector: { disk: 'new' } } },
    ]);
  });

  it('is not recorded when another controller comes to stand for the owner', () => {
    const { see } = recording(child('a', 'a'), child('b', 'b'));
    expect(see([child('b', 'b', { replicas: 0 })]).changes).toEqual([]);
  });
});

it('opens a version when a webhook injects something else', () => {
  const made = (team) =>
    pod('db-0', { nodeSelector: { team } }, { ...ownedBy('ReplicaSet', 'db'), admitted: true });
  const { see } = recording(controller('ReplicaSet', 'db', {}), made('a'));
  expect(see([made('b')])).toMatchObject({
    changes: [],
    versions: [{ data: { injected: { nodeSelector: { team: 'b' } } } }],
  });
});

describe('a pod that a drain moved', () => {
  const moved = (name) => ({ namespace: 'shop', name, uid: name, node: 'a' });
  const author = planAttribution(plan);

  it("belongs to the plan's change to its node", () => {
    const { recorder, see, written } = recording(node('a'));
    const closed = node('a', ['k:NoSchedule'], { resourceVersion: '2' });
    const [before, after] = [{ taints: [] }, { taints: closed.taints }];
    const intent = { subject: subjectOf(closed), uid: 'a', author, before, after };
    recorder.pending.add({
      id: 'write',
      intent,
      reply: { resourceVersion: '2', fields: after },
      since: 0,
    });
    const [{ id }] = see([closed]).changes;
    recorder.recordEviction(moved('p'), author);
    expect(written().changes.slice(1)).toMatchObject([
      { type: 'evictions', refersTo: id, planId: 'plan', keys: ['k'], details: { pods: [{ name: 'p' }] } },
    ]);
  });

  it('belongs to one `drain` change, where the plan found the node closed', () => {
    const { recorder, see, written } = recording(node('a', ['k:NoSchedule']));
    see([]);
    for (const name of ['p', 'q']) recorder.recordEviction(moved(name), author);
    const [drain, ...evictions] = written().changes;
    expect(drain).toMatchObject({ type: 'drain', name: 'a', planId: 'plan', actorName: 'ana' });
    expect(evictions.map(({ refersTo }) => refersTo)).toEqual([drain.id, drain.id]);
  });
});

it("hashes a plan's author, and the owner of a token", () => {
  const token = (owner) => ({ type: 'token', id: '2', name: 'ci', owner });
  const authors = [ana, token('ana'), token('bo')];
  const hashes = authors.map((author) => hashOf('', planAttribution({ ...plan, author, appliedBy: ana })));
  expect(new Set(hashes).size).toBe(3);
});
