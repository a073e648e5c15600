import { readFile } from 'node:fs/promises';
import { borrowControlPlane, deployment, eventually, node } from '@taintdeck/lab';
import { join } from '@taintdeck/lab/people.test-kit';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

let plane;
let app;
const carry = 'dedicated=ml:NoSchedule';
const taint = { key: 'dedicated', value: 'ml', effect: 'NoSchedule' };

beforeAll(async () => {
  plane = await borrowControlPlane({ name: 'prod-eu', controllers: false });
  for (const object of [
    ...['gpu-1', 'gpu-2'].map((name) => node(name, { taints: [carry], labels: { pool: 'gpu' } })),
    node('general-1', { labels: { pool: 'general' } }),
    deployment('checkout', { namespace: 'shop', tolerations: [taint] }),
  ])
    await plane.create(object);
  app = await startWebApp({ kubeconfigs: [plane.kubeconfigPath] });
  const { call, untilLive } = app.server;
  await untilLive('prod-eu');
  await call('POST', '/pool-rules', {
    name: 'gpu-for-ml',
    selector: 'pool=gpu',
    carry,
    toleratedBy: ['ml', 'kube-*'],
  });
  await call('POST', '/pool-rules', {
    name: 'general-is-open',
    selector: 'pool=general',
    never: 'dedicated',
  });
  const open = async (query) => (await call('GET', `/findings?poolRule=gpu-for-ml&${query}`)).items[0];
  const until = new Date(Date.now() + 86_400_000).toISOString();
  await call('PUT', `/findings/${(await open('name=checkout')).id}/mute`, {
    reason: '<b>Moves out on Friday</b>',
    until,
  });
  await plane.patch('/api/v1/nodes/gpu-2?fieldManager=kubectl-taint', { spec: { taints: [] } });
  const { plan } = await eventually(() => open('name=gpu-2'));
  await call('POST', '/approval-rules', { name: 'Everything' });
  const ana = await join(app.server, 'ana', [{ role: 'editor' }]);
  for (const [verb, body] of [
    ['reject', { comment: 'Not during the sale' }],
    ['break-glass', { reason: 'No approver is on call tonight' }],
  ]) {
    const { id } = await call('POST', '/plans', plan, ana);
    await call('POST', `/plans/${id}/${verb}`, body);
    if (verb !== 'reject') await call('POST', `/plans/${id}/apply`);
  }
  await eventually(async () => !(await open('name=gpu-2')));
});
afterEach(() => app.closePages());
afterAll(async () => {
  await app.stop();
  await plane.stop();
});

it('leads with its answer, keeps its period in the address, and prints light without the navigation', async () => {
  const page = await app.open('/', { colorScheme: 'dark' });
  await page.getByRole('link', { name: 'Report' }).click();
  await page
    .getByText(
      /In this period, 1 of 2 rules was broken\. The record has 2 changes and \w+ gaps?\. Approval was bypassed once\./,
    )
    .waitFor();
  await page.getByText(/Muted by token admin-token from .*: <b>Moves out on Friday<\/b>/).waitFor();
  await page
    .getByRole('table', { name: 'Broken glass' })
    .getByText('No approver is on call tonight')
    .waitFor();
  await expectAccessible(page);
  await screenshot(page, 'report-dark');

  await page.getByRole('combobox', { name: 'Time zone' }).fill('Tokyo');
  await page.getByRole('option', { name: 'Asia/Tokyo' }).click();
  await page.getByLabel('Period').selectOption('Choose the days');
  await page.getByLabel('First day').fill('2020-01-01');
  await page.getByText(/From Jan 1, 2020, 00:00:00 until .* in Asia\/Tokyo/).waitFor();
  expect(new URL(page.url()).search).toContain('timeZone=Asia%2FTokyo');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download CSV' }).click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toContain(
    'summary,,prod-eu,,whole,2019-12-31T15:00:00.000Z',
  );

  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('nav:visible, button:visible, input:visible').count()).toBe(0);
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(255, 255, 255)');
  await page.pdf({ path: 'test-results/report.pdf', format: 'A4' });
});

it("leads from a rule to its findings' history", async () => {
  const page = await app.open('/rules?rule=gpu-for-ml');
  await page.getByRole('region', { name: 'gpu-for-ml' }).getByRole('link', { name: 'History' }).click();
  await page.getByRole('row').filter({ hasText: 'gpu-2' }).getByText('Mended or gone').waitFor();
  await page.getByRole('row').filter({ hasText: 'shop/checkout' }).getByText('Still open').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'finding-history');
});

it('reads in Chinese on a phone', async () => {
  const page = await app.open('/report', { ...phone, locale: 'zh-CN' });
  await page.getByText('2 条规则中有 1 条被违反').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'report-zh-phone');
  await page.getByRole('link', { name: '相关问题' }).first().click();
  await page.getByText('已修复或已消失').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'finding-history-zh-phone');
});
