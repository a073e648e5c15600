import { text } from 'node:stream/consumers';
import { eventually, markRunning, node, pod, borrowControlPlane } from '@taintdeck/lab';
import { expectAccessible, phone, startWebApp } from '../browser.test-kit';

let plane;
let app;

beforeAll(async () => {
  plane = await borrowControlPlane();
  for (const name of ['gpu-1', 'gpu-2', 'spot-1']) {
    await plane.create(node(name, { labels: { pool: name.split('-')[0] } }));
    await eventually(async () => !(await plane.get(`/api/v1/nodes/${name}`)).spec.taints);
  }
  await markRunning(plane, await plane.create(pod('trainer', { namespace: 'ml', nodeName: 'gpu-1' })));
  app = await startWebApp({ kubeconfigs: [`eu=${plane.kubeconfigPath}`] });
  await app.server.untilLive('eu');
  const { id } = await app.server.call('POST', '/plans', {
    reason: 'Dedicate the GPU pool',
    taints: [{ clusters: ['eu'], selector: 'pool=gpu', specs: ['team=ml:NoSchedule'] }],
  });
  await app.server.call('POST', `/plans/${id}/apply`);
  await eventually(async () => (await app.server.call('GET', `/changes?planId=${id}`)).items.length === 2);
  await plane.kubectl('taint', 'node', 'spot-1', `${'long.'.repeat(50)}com/${'k'.repeat(63)}:NoSchedule`);
});

afterEach(() => app.closePages());
afterAll(() => Promise.all([app?.stop(), plane?.stop()]));

it('answers what changed on a pool, who did it and what it evicted, and leads to a plan that undoes it', async () => {
  const page = await app.open('/history');
  const list = page.getByRole('region', { name: 'Changes', exact: true });
  await list.getByText('spot-1').waitFor();
  await page.getByPlaceholder('Pool').click();
  await page.getByRole('option', { name: 'gpu' }).click();
  await list.getByText('spot-1').waitFor({ state: 'detached' });

  await plane.kubectl('taint', 'node', 'gpu-1', 'broken:NoExecute');
  const outside = list.getByRole('listitem').filter({ hasText: 'ml/trainer' });
  expect(await outside.textContent()).toMatch(
    /broken:NoExecute.*Evicted 1 pod.*Outside Taintdeck.*via kubectl-taint/,
  );
  await list.getByRole('button', { name: '2 changes by one plan' }).click();
  await list.getByRole('link', { name: 'gpu-2' }).waitFor();
  await page.getByRole('group', { name: 'gpu-1 · eu' }).getByText('broken').waitFor();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'JSON Lines' }).click();
  expect((await text(await (await download).createReadStream())).trimEnd().split('\n')).toHaveLength(3);

  await outside.locator('time').click();
  await page.getByRole('cell', { name: 'trainer' }).waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'View the fleet before' }).click();
  await page.waitForURL(/\/nodes\?cluster=eu&at=/);
  await page.goBack();
  const created = page.waitForResponse(/\/undo$/);
  await page.getByRole('button', { name: 'Make a plan that undoes it' }).click();
  expect((await created).status()).toBe(201);
  await page.getByRole('heading', { name: /^Undo the change to / }).waitFor();
});

it('verifies and compares, on a phone, in Chinese and in the dark', async () => {
  const page = await app.open('/history', { ...phone, locale: 'zh-CN', colorScheme: 'dark' });
  await page.getByRole('group', { name: 'spot · eu' }).waitFor();
  await expectAccessible(page);
  await page.getByRole('button', { name: '校验' }).click();
  await page.getByText('完好').waitFor();

  const { items } = await app.server.call('GET', '/changes?type=baseline');
  await page.goto(`/history/compare?leftAt=${items[0].at}`);
  await page.getByRole('heading', { name: '3 处差异' }).waitFor();
  await expectAccessible(page);
});
