import {
  cronJob,
  daemonSet,
  deployment,
  eventually,
  job,
  pathOf,
  pod,
  borrowControlPlane,
  startTaintdeck,
  statefulSet,
} from '@taintdeck/lab';
import { parse } from 'yaml';
import { outcomeOf } from '@taintdeck/lab/people.test-kit';
import { codesOf, plansOn } from './plans.test-kit';

let plane;
let server;
const plans = plansOn(() => server);

const gpu = { key: 'gpu', operator: 'Equal', value: 'yes', effect: 'NoSchedule' };
const spot = { key: 'spot', operator: 'Exists' };
const briefly = { key: 'repair', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 10 };
const forever = { key: 'repair', operator: 'Exists', effect: 'NoExecute' };

beforeAll(async () => {
  plane = await borrowControlPlane({ controllers: false });
  server = await startTaintdeck({ kubeconfigs: [plane.kubeconfigPath] });
  await server.untilLive('lab');
});

afterAll(() => Promise.all([server?.stop(), plane?.stop()]));

function editing({ kind, metadata: { namespace, name } }, edit) {
  return { reason: `Edit ${name}`, tolerations: [{ clusters: ['lab'], kind, namespace, name, ...edit }] };
}

async function tolerationsOf(object) {
  const { spec } = await plane.get(pathOf(object));
  return ((spec.jobTemplate?.spec ?? spec).template?.spec ?? spec).tolerations ?? [];
}

const writeOutside = (object, tolerations) =>
  plane.patch(pathOf(object), { spec: { template: { spec: { tolerations } } } });

describe('a plan for tolerations', () => {
  it.each([
    ['Deployment', deployment('web'), 'edit_rolls_out'],
    ['StatefulSet', statefulSet('db', { spec: { updateStrategy: { type: 'OnDelete' } } }), 'edit_on_delete'],
    ['DaemonSet', daemonSet('agent'), 'edit_daemonset_rolls_out'],
    ['ReplicaSet', { ...deployment('set'), kind: 'ReplicaSet' }, 'edit_new_pods_only'],
    ['CronJob', cronJob('nightly'), 'edit_future_jobs_only'],
    ['suspended Job', job('later', { suspend: true }), 'edit_job_until_resumed'],
  ])('edits a %s, says what will roll, and is reverted', async (_kind, object, note) => {
    await plane.create(object);
    const plan = await plans.create(editing(object, { add: [gpu] }));
    expect(codesOf(plan.warnings)).toContain(note);
    expect(plan.steps).toMatchObject([{ subject: { kind: object.kind }, before: [], after: [gpu] }]);

    expect((await plans.apply(plan.id)).status).toBe('applied');
    expect(await tolerationsOf(object)).toEqual([gpu]);
    const { items } = await server.call('GET', '/changes?limit=1000');
    expect(items.filter(({ planId }) => planId === plan.id)).toMatchObject([
      { type: 'tolerations', after: [gpu] },
    ]);
    await plans.revert(plan.id);
    expect(await tolerationsOf(object)).toEqual([]);
  });

  it('adds to a pod, and says before and after that this cannot be undone', async () => {
    const bare = await plane.create(pod('bare'));
    const done = await plans.run(editing(bare, { add: [gpu] }));
    expect(codesOf(done.warnings)).toEqual(['edit_pod_addition_is_final']);
    expect(await tolerationsOf(bare)).toContainEqual(gpu);

    const revert = await plans.do(done.id, 'revert');
    expect(revert).toMatchObject({ steps: [{ status: 'unchanged' }], warnings: [{ severity: 'warning' }] });
    expect((await plans.ask(editing(bare, { remove: [gpu] }))).status).toBe(400);
  });

  it('refuses what Kubernetes would', async () => {
    const running = await plane.create(job('running'));
    const started = await plane.create(job('started', { suspend: true }));
    await plane.patch(`${pathOf(started)}/status`, { status: { startTime: '2026-01-01T00:00:00Z' } });
    const api = await plane.create(deployment('api'));
    const replies = [
      await plans.ask(editing(running, { add: [gpu] })),
      await plans.ask(editing(started, { add: [gpu] })),
      await plans.ask(editing(api, { add: [{ ...gpu, tolerationSeconds: 5 }] })),
      await plans.ask(editing(api, { add: [gpu], set: [] })),
      await plans.ask(editing(deployment('missing'), { add: [gpu] })),
    ];
    expect(replies.map(outcomeOf)).toEqual([
      '400 edit_job_not_suspended',
      '400 edit_job_started',
      '400 toleration_seconds_need_no_execute',
      '400 plan_needs_one_toleration_form',
      '404 plan_workload_missing',
    ]);
  });

  it('puts an addition where it takes effect, reorders, and offers the patch for Git', async () => {
    const labels = { 'app.kubernetes.io/managed-by': 'Helm' };
    const annotations = { 'meta.helm.sh/release-name': 'cart' };
    const cart = await plane.create(
      deployment('cart', { tolerations: [spot, briefly], labels, annotations }),
    );
    const { snippets, warnings } = await plans.run(editing(cart, { add: [forever] }));
    expect(await tolerationsOf(cart)).toEqual([spot, forever, briefly]);
    expect(parse(snippets[0].text).spec.template.spec.tolerations).toEqual([spot, forever, briefly]);
    expect(warnings.map(({ reason }) => reason.message).join()).toContain('Helm');

    await plans.run(editing(cart, { set: [briefly, forever, spot] }));
    expect(await tolerationsOf(cart)).toEqual([briefly, forever, spot]);
  });

  it('keeps a colleague’s new toleration in a fresh preview of a whole list, each time', async () => {
    const app = await plane.create(deployment('fresh', { tolerations: [spot] }));
    const first = await plans.create(editing(app, { set: [spot, gpu] }));
    await writeOutside(app, [spot, forever]);
    const second = await plans.do(first.id, 'refresh');
    const third = await plans.do(second.id, 'refresh');
    expect([second, third].map(({ steps }) => steps[0].after)).toEqual(Array(2).fill([spot, gpu, forever]));
    await plans.apply(third.id);
    expect(await tolerationsOf(app)).toEqual([spot, gpu, forever]);
  });

  it('makes a reorder although a colleague has appended an entry', async () => {
    const app = await plane.create(deployment('order', { tolerations: [briefly, forever] }));
    const { id } = await plans.create(editing(app, { set: [forever, briefly] }));
    await writeOutside(app, [briefly, forever, spot]);
    expect((await plans.apply(id)).steps).toMatchObject([{ status: 'applied' }]);
    expect(await tolerationsOf(app)).toEqual([forever, briefly, spot]);
  });

  it.each(['9999999999999999', '9223372036854775807'])(
    'edits and reverts a workload with a tolerationSeconds of %s, and leaves its digits alone',
    async (digits) => {
      const name = `long-${digits}`;
      const object = await plane.create(deployment(name, { tolerations: [briefly] }));
      const patch = `[{"op":"add","path":"/spec/template/spec/tolerations/0/tolerationSeconds","value":${digits}}]`;
      await plane.kubectl('patch', 'deployment', name, '--type=json', '-p', patch);
      const stored = () =>
        plane.kubectl(
          'get',
          'deployment',
          name,
          '-o',
          'jsonpath={.spec.template.spec.tolerations[*].tolerationSeconds}',
        );
      const added = await plans.run(editing(object, { add: [gpu] }));
      const base = added.steps[0].after;
      const reordered = await plans.run(editing(object, { base, set: base.toReversed() }));
      expect([added.status, reordered.status, await stored()]).toEqual(['applied', 'applied', digits]);
      expect((await plans.revert(added.id)).status).toBe('applied');
      expect([(await tolerationsOf(object)).length, await stored()]).toEqual([1, digits]);
    },
  );

  it('keeps a colleague’s other toleration, and leaves the same one to them', async () => {
    const shared = await plane.create(deployment('shared'));
    const outside = (tolerations) => writeOutside(shared, tolerations);
    const first = await plans.create(editing(shared, { add: [gpu] }));
    const second = await plans.create(editing(shared, { add: [briefly] }));
    await outside([forever]);

    expect((await plans.apply(first.id)).status).toBe('applied');
    expect((await plans.apply(second.id)).steps).toMatchObject([{ status: 'conflict' }]);
    expect(await tolerationsOf(shared)).toEqual([gpu, forever]);
    await plans.revert(first.id);
    expect(await tolerationsOf(shared)).toEqual([forever]);

    await outside([spot]);
    const change = await eventually(async () => {
      const [latest] = (await server.call('GET', '/changes')).items;
      return latest.after?.[0]?.key === 'spot' && latest;
    });
    await plans.apply((await server.call('POST', `/changes/${change.id}/undo`)).id);
    expect(await tolerationsOf(shared)).toEqual([forever]);
  });
});
