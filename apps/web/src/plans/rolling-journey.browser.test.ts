import {
  borrowControlPlane,
  boundClaim,
  budget,
  deployment,
  eventually,
  node,
  startKubelets,
  statefulSet,
} from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';
import { links } from '../navigation/links';
import { button, panel, review, untilStatus } from './plans.test-kit';

const viewer = { name: 'night-watch', password: 'another long password' };
const names = [1, 2, 3, 4, 5, 6].map((number) => `general-${number}`);

let app, plane, kubelets;

const cordoned = async () =>
  (await plane.get('/api/v1/nodes')).items
    .filter(({ spec }) => spec.unschedulable)
    .map(({ metadata }) => metadata.name);
const tile = (page, name: string) => button(panel(page, 'Batches'), name);
const setReady = (name: string, status: string) =>
  plane.patch(`/api/v1/nodes/${name}/status`, { status: { conditions: [{ type: 'Ready', status }] } });
const figure = (page, name: string) =>
  page.locator('dl > div').filter({ has: page.getByRole('term').getByText(name, { exact: true }) });
const inAnHour = () => new Date(Date.now() + 3_600_000).toISOString().slice(0, 16);

async function confirm(page, action: string) {
  await button(page, action).click();
  const dialog = page.getByRole('dialog');
  const [words] = /evict \d+/.exec(await dialog.getByText(/^Type evict/).textContent());
  await dialog.getByLabel(/to confirm/).fill(words);
  await button(dialog, action).click();
}

beforeAll(async () => {
  plane = await borrowControlPlane({ name: 'eu' });
  kubelets = startKubelets(plane, 300, 1500);
  for (const [index, name] of names.entries()) {
    const labels = { 'karpenter.sh/nodepool': 'general', 'topology.kubernetes.io/zone': 'abc'[index >> 1] };
    await plane.create(node(name, { labels }));
  }
  const shop = { namespace: 'shop' };
  const volume = (source) => ({ ...shop, podSpec: { volumes: [{ name: 'data', ...source }] } });
  for (const object of [
    deployment('web', { ...volume({ emptyDir: {} }), replicas: 12 }),
    budget('web', { ...shop, maxUnavailable: 8 }),
    ...boundClaim('data', { ...shop, reachableFrom: { 'kubernetes.io/hostname': ['general-1'] } }),
    statefulSet('redis', volume({ persistentVolumeClaim: { claimName: 'data' } })),
  ])
    await plane.create(object);
  app = await startWebApp({ kubeconfigs: [plane.kubeconfigPath] });
  const { link } = await app.server.call('POST', '/users', {
    name: viewer.name,
    grants: [{ role: 'viewer' }],
  });
  const accepted = { token: link.split('#token=')[1], password: viewer.password };
  await app.server.call('POST', '/invite/accept', accepted, { token: null });
  await eventually(async () => {
    const { items } = await plane.get('/api/v1/namespaces/shop/pods');
    const ready = items.filter(({ status }) =>
      status.conditions?.some(({ type, status: is }) => type === 'Ready' && is === 'True'),
    );
    expect(ready).toHaveLength(13);
  });
  await app.server.untilLive('eu');
}, 300_000);
afterEach(() => app.closePages());
afterAll(async () => {
  await Promise.all([app?.stop(), kubelets?.stop()]);
  await plane?.stop();
});

test('a pool is rolled: previewed, consented to, paused, resumed, released, skipped and cancelled', async () => {
  const page = await app.open(links.nodes());
  await page.getByLabel('Select pool general in eu').check();
  await button(page, 'Rolling maintenance').click();
  await page.getByLabel('Nodes at a time').fill('2');
  await panel(page, 'Batches').getByText('Batch 3').waitFor();
  await figure(page, 'Batches').getByText('Up to 2 nodes each').waitFor();
  await panel(page, 'Down in any order').getByRole('link', { name: 'shop/redis' }).waitFor();
  expect(await page.getByLabel('Evict at most').getAttribute('placeholder')).toMatch(/^Proposed: \d+$/);
  await page.getByText('Needs consent').waitFor();
  expect(await panel(page, 'Consent').getByRole('checkbox').count()).toBe(1);
  await page.getByLabel('Evict pods with an emptyDir').check();
  await panel(page, 'Worth knowing').getByText('data in an emptyDir, which eviction deletes.').waitFor();
  await expectAccessible(page);
  await review(page, 'Patch the kernel');
  await confirm(page, 'Apply');

  await page.getByText('Batch 1 of 3: 2 nodes are waiting to be released.').waitFor();
  expect(await cordoned()).toEqual(['general-1', 'general-2']);
  await tile(page, 'general-1 Out').waitFor();
  await tile(page, 'general-3 Waiting').waitFor();
  await panel(page, 'Down now').getByText('shop/redis Down, as predicted.').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'rolling-run');

  const watcher = await app.open(links.fleet(), { user: viewer, ...phone });
  await panel(watcher, 'Scheduled and running').getByText('out now: general-1, general-2').waitFor();
  await button(page, 'Pause').click();
  await page.getByRole('alert').getByText('Paused, with 2 nodes out of service.').waitFor();
  await panel(watcher, 'Needs attention').getByText('This plan is paused in eu').waitFor();
  await expectAccessible(watcher);
  await watcher.goto(links.nodes());
  await watcher
    .getByRole('row', { name: /general-2/ })
    .getByRole('link', { name: 'Out' })
    .waitFor();
  await expectAccessible(watcher);
  await watcher.goto(links.node('eu', 'general-2'));
  await watcher.getByText('This node is empty, and out of service.').waitFor();
  await watcher.getByRole('link', { name: 'Patch the kernel' }).first().click();
  for (const name of ['Resume', 'Release general-1', 'Skip general-1', 'Cancel and give nodes back'])
    expect(await button(watcher, name).getAttribute('aria-description')).toBe('This needs the editor role.');
  await expectAccessible(watcher);

  await watcher.route('**/api/v1/plans/*', (route) => route.abort());
  await figure(watcher, 'Down now').getByText('Unknown').waitFor();
  await watcher.unrouteAll();
  await figure(watcher, 'Down now').getByText('As predicted').waitFor();

  await button(page, 'Resume').click();
  await untilStatus(watcher, 'Applying');
  await button(page, 'Release all empty').click();
  await button(page.getByRole('dialog'), 'Release 2 nodes').click();
  await page.getByText('Batch 2 of 3: 2 nodes are waiting to be released.').waitFor();
  await tile(watcher, 'general-1 Done').waitFor();
  await figure(page, 'Down now').getByText('None').waitFor();
  await figure(page, 'Estimated end').locator('time').waitFor();

  await setReady('general-6', 'False');
  await button(page, 'Release general-3').click();
  await tile(page, 'general-4 Out').click();
  await button(page, 'Skip this node').click();
  await tile(page, 'general-4 Skipped').waitFor();
  await panel(page, 'What it waits for').getByText('general-6 is not Ready.').waitFor();
  expect(await cordoned()).toEqual([]);
  await setReady('general-6', 'True');
  await tile(page, 'general-5 Out').waitFor();

  await button(page, 'Cancel and give nodes back').click();
  await button(page.getByRole('dialog'), 'Give nodes back').click();
  await untilStatus(page, 'Cancelled');
  await page.getByText('It stopped with 3 of 6 nodes done.').waitFor();
  expect(await cordoned()).toEqual([]);
  await expectAccessible(page);
}, 600_000);

test('a run that finds a node down pauses, and can be told to go on', async () => {
  await setReady('general-6', 'False');
  const { id } = await app.server.call('POST', '/plans', {
    reason: 'One more',
    taints: [{ clusters: ['eu'], nodes: ['general-5'], cordon: true }],
    strategy: 'evacuate',
    consent: { emptyDirData: true },
    rolling: { holdSeconds: 0 },
  });
  await app.server.call('POST', `/plans/${id}/apply`);
  const page = await app.open(links.plan(id));
  await page.getByRole('alert').getByText('general-6 is not Ready.').waitFor();
  await button(page, 'Resume with nodes down').click();
  await page.getByText('The node is done and back.').waitFor();
  await setReady('general-6', 'True');
}, 300_000);

test('a person keeps a node out of a run that has paused, and is told that its own cordon stays', async () => {
  await plane.kubectl('cordon', 'general-5');
  const { id } = await app.server.call('POST', '/plans', {
    reason: 'Flash the firmware',
    taints: [{ clusters: ['eu'], nodes: ['general-5'], cordon: true }],
    strategy: 'evacuate',
    consent: { emptyDirData: true },
    rolling: { until: 'rebooted', recoveryTimeoutSeconds: 5 },
  });
  await app.server.call('POST', `/plans/${id}/apply`);
  const page = await app.open(links.plan(id), { colorScheme: 'dark' });
  await tile(page, 'general-5 Out').waitFor();
  await setReady('general-5', 'False');
  await button(page, 'Keep nodes out').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'rolling-paused-dark');
  await button(page, 'Keep nodes out').click();
  await button(page, 'Keep nodes out').waitFor({ state: 'detached' });

  await setReady('general-5', 'True');
  await button(page, 'Release general-5').click();
  await tile(page, 'general-5 Still closed').waitFor();
  await page.getByText('1 node stays closed to new pods').waitFor();
  expect(await cordoned()).toEqual(['general-5']);
  await expectAccessible(page);
  await screenshot(page, 'rolling-closed-dark');
  await plane.kubectl('uncordon', 'general-5');
}, 300_000);

test('an evacuation is given its consent later, is scheduled, and is moved to another time', async () => {
  const page = await app.open(links.node('eu', 'general-2'));
  await button(page, 'Evacuate').click();
  await page.getByLabel('Start', { exact: true }).selectOption('At a time');
  await page.getByLabel('Start at').fill(inAnHour());
  await page.getByText('Needs consent').waitFor();
  await review(page, 'Swap a disk');
  expect(await button(page, 'Schedule').getAttribute('aria-disabled')).toBe('true');
  await page.getByLabel('Evict pods with an emptyDir').check();
  await button(page, 'Preview again with this consent').click();
  await page.getByRole('link', { name: 'An earlier plan' }).waitFor();
  await confirm(page, 'Schedule');
  await untilStatus(page, 'Scheduled');
  await page.getByText(/^It starts on/).waitFor();
  expect(await cordoned()).toEqual([]);

  await page.goto(links.node('eu', 'general-2'));
  await page.getByText('This node is in a plan that starts on').waitFor();
  await page.goto(links.plans({ status: 'scheduled' }));
  await page
    .getByRole('row', { name: /Scheduled Starts in/ })
    .getByRole('link')
    .click();
  await button(page, 'Fresh preview').click();
  await page.getByLabel('Start at').fill('2099-01-03T02:00');
  await button(page.getByRole('dialog'), 'Fresh preview').click();
  await page.getByText(/^Once it is scheduled, it waits until Jan 3, 2099, 2:00/).waitFor();
}, 300_000);

test('a plan that cannot start says so', async () => {
  const taints = [{ clusters: ['eu'], nodes: ['general-3'], cordon: true }];
  const startAt = new Date(Date.now() + 20_000).toISOString();
  const { id } = await app.server.call('POST', '/plans', { reason: 'At night', taints, startAt });
  await app.server.call('POST', `/plans/${id}/apply`);
  await app.server.call('POST', '/approval-rules', { name: 'Everything' });
  const page = await app.open(links.plan(id));
  await page.getByRole('alert').getByText('This plan could not start.').waitFor();
  await button(page, 'Start now').waitFor();
  expect(await cordoned()).toEqual([]);
  await expectAccessible(page);
  await screenshot(page, 'rolling-not-started');
}, 300_000);
