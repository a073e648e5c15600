import { deployment, node, borrowControlPlane } from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

let plane;
let app;
const gpu = (name, ...taints) => node(name, { taints, labels: { 'cloud.google.com/gke-nodepool': 'gpu' } });
const button = (within, name) => within.getByRole('button', { name, exact: true });

beforeAll(async () => {
  plane = await borrowControlPlane({ name: 'eu', controllers: false });
  for (const object of [
    gpu('g1', 'dedicated=ml:NoSchedule'),
    node('w1'),
    deployment('trainer', { namespace: 'ml' }),
  ])
    await plane.create(object);
  app = await startWebApp({ sampleFleet: true, kubeconfigs: [plane.kubeconfigPath] });
  await app.server.untilLive('eu');
});
afterEach(() => app.closePages());
afterAll(async () => {
  await app.stop();
  await plane.stop();
});

it('leads from the fleet to a finding, which can be muted', async () => {
  const page = await app.open('/');
  await page.getByRole('link', { name: 'Eviction loop' }).click();
  await page.getByRole('status').getByText('1 finding', { exact: true }).waitFor();
  await button(page, 'Mute…').click();
  await page.getByLabel('Reason').fill('<b>On purpose</b>');
  await expectAccessible(page);
  await button(page, 'Mute').click();
  await page.getByText('Nothing matches these filters').waitFor();
  await page.getByText('Muted 1').click();
  await page.getByText(/Muted by platform-admin until .*: <b>On purpose<\/b>/).waitFor();
  await page.goto('/findings');
  await page.getByText('15 findings').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'findings');
});

it('previews a fix in the sample fleet, which takes no plan', async () => {
  const page = await app.open('/findings?cluster=sample-prod-eu&rule=pool-drift');
  await button(page, 'Review the fix').click();
  await page.waitForURL(/\/plans\/new/);
  const { targets, specs } = JSON.parse(new URL(page.url()).searchParams.get('edit'));
  expect([targets[0].nodes, specs]).toEqual([['eu-gpu-06'], ['dedicated=ml:NoSchedule']]);

  await page.goto('/findings?cluster=sample-prod-eu&rule=unschedulable');
  await button(page, 'Review the fix').click();
  await page.waitForURL(/\/plans\/tolerations.*name=embedder&add=.*nvidia/);
});

it('gives no all-clear while findings are loading, failing or missing', async () => {
  const page = await app.open('/help');
  const attention = page.getByRole('region', { name: 'Needs attention' });
  const allClear = attention.getByText('Nothing', { exact: true });
  const visitWith = async (reply) => {
    await page.route('**/finding-counts*', (route) => reply && route.fulfill(reply));
    await page.goto('/?cluster=eu');
  };
  const reason = { code: 'from_a_later_release', params: {}, message: 'Not read yet.' };
  for (const [reply, sign] of [
    [null, attention.getByText('Checking for findings…')],
    [{ status: 500, json: {} }, attention.getByText('Findings could not be read')],
    [
      { json: { rules: [], missing: [{ cluster: 'eu', reason }] } },
      attention.getByRole('link', { name: 'eu' }),
    ],
  ]) {
    await visitWith(reply);
    await sign.waitFor();
    expect(await allClear.count()).toBe(0);
  }
  await visitWith({ json: { rules: [], missing: [] } });
  await allClear.waitFor();
});

it('sees new nodes break a rule, and mends them with one plan', async () => {
  const selector = 'cloud.google.com/gke-nodepool=gpu';
  await app.server.call('POST', '/pool-rules', {
    name: 'gpu-for-ml',
    clusters: ['eu'],
    selector,
    carry: 'dedicated=ml:NoSchedule',
  });
  const page = await app.open('/rules?rule=gpu-for-ml');
  await page.getByRole('table').getByText('Holds on 1 node').waitFor();
  await Promise.all([plane.create(gpu('g2')), plane.create(gpu('g3'))]);
  await page.getByRole('table').getByText('Broken on 2 of 3 nodes').waitFor();
  await page.getByText(/gcloud container node-pools update gpu/).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'rules');
  await button(page, 'Review the fix for 2 nodes').click();
  await page.waitForURL(/\/plan\?id=/);
  const { steps } = await app.server.call('GET', `/plans/${new URL(page.url()).searchParams.get('id')}`);
  expect(steps.map(({ subject }) => subject.name)).toEqual(['g2', 'g3']);
});

it('applies YAML after showing what it changes, and refuses a contradiction', async () => {
  const page = await app.open('/rules');
  await button(page, 'Apply YAML').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Rules as YAML').fill('rules:\n- {name: no-legacy, never: legacy}');
  await button(dialog, 'Check').click();
  await dialog.getByText('To add').waitFor();
  await button(dialog, 'Apply YAML').click();
  await page.getByRole('link', { name: 'no-legacy' }).waitFor();

  await button(page, 'Add a rule').click();
  await dialog.getByRole('textbox', { name: /^Name/ }).fill('legacy');
  await dialog.getByRole('textbox', { name: /^Taint/ }).fill('legacy:NoSchedule');
  await button(dialog, 'Save').click();
  await dialog.getByText(/no-legacy and legacy contradict each other/).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'rules-add');
});

it('reads in Chinese, in the dark, and on a phone', async () => {
  const page = await app.open('/findings', { locale: 'zh-CN', colorScheme: 'dark' });
  await page.getByRole('listitem').getByRole('button', { expanded: false }).first().click();
  await page.getByText('会发生什么').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'findings-zh');
  await page.goto('/rules?rule=gpu-for-ml');
  await page.getByRole('heading', { name: '节点池规则' }).waitFor();
  await screenshot(page, 'rules-zh');
  await page.goto('/findings');
  await page.setViewportSize(phone.viewport);
  await expectAccessible(page);
});
