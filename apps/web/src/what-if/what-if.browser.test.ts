import { deployment, node } from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

let app;
const button = (within, name) => within.getByRole('button', { name, exact: true });
const heading = (page, name) => page.getByRole('heading', { level: 1, name, exact: true });
const upload = (name, items) =>
  app.server.call(
    'PUT',
    `/clusters/${name}/snapshot`,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );

beforeAll(async () => {
  app = await startWebApp({ sampleFleet: true });
  await upload('without-pods', [node('n1', { labels: { pool: 'general' } }), deployment('web')]);
  await upload('without-labels', [node('n1')]);
});
afterEach(() => app.closePages());
afterAll(() => app.stop());

it('leads from the worst loss to its impact, and on to a loss of its own', async () => {
  const [worst] = (await app.server.call('GET', '/clusters/sample-prod-eu/losses')).items;
  const page = await app.open('/');
  await page.getByRole('link', { name: 'What if?' }).click();
  await page.getByText(`The worst loss is ${worst.type} ${worst.name}:`).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'what-if-table');

  await page.getByRole('link', { name: worst.name, exact: true }).click();
  await heading(page, `Without ${worst.type} ${worst.name}`).waitFor();
  await page.getByText(`${worst.counts.lasting + worst.counts.brief} workloads will be down`).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'what-if-impact');

  await page.goBack();
  await button(page, 'Choose what is lost…').click();
  await button(page, 'Simulate').click();
  await page.getByRole('alert').getByText('Say what is lost').waitFor();
  await page.getByLabel('Label selector').fill('pool=none');
  await page.getByRole('combobox', { name: 'Nodes' }).fill('eu-gpu-01');
  await page.getByRole('option', { name: 'eu-gpu-01' }).click();
  await page.getByLabel('Label selector').focus();
  await expectAccessible(page);
  await screenshot(page, 'what-if-form');
  await button(page, 'Simulate').click();
  await page.getByText('No node of sample-prod-eu matches pool=none.').waitFor();

  await button(page, 'Change what is lost…').click();
  await page.getByLabel('Label selector').fill('');
  await button(page, 'Simulate').click();
  await heading(page, 'Without node eu-gpu-01').waitFor();
  await page.reload();
  await page.getByRole('region', { name: 'Lost nodes' }).getByRole('link', { name: 'eu-gpu-01' }).click();
  await page.getByRole('link', { name: 'What if lost?' }).click();
  await heading(page, 'Without node eu-gpu-01').waitFor();
});

it('takes the selection of the Nodes screen', async () => {
  const page = await app.open('/nodes?cluster=sample-prod-eu');
  await page.getByRole('checkbox', { name: /pool spot/ }).click();
  await screenshot(page, 'what-if-from-nodes');
  await button(page, 'What if lost?').click();
  await heading(page, 'Without pool spot').waitFor();
});

it('never shows unknown as safe', async () => {
  const page = await app.open('/what-if?in=without-pods');
  await page.getByText('It is not known which workloads would be down.').waitFor();
  expect(
    await page
      .getByRole('row', { name: /general/ })
      .getByText('Unknown')
      .count(),
  ).toBe(2);
  await screenshot(page, 'what-if-unknown');
  await page.goto('/what-if?in=without-labels');
  await page.getByText('No node has a zone or a pool label').waitFor();
  await page.goto('/what-if?at=2020-01-01T00:00:00Z');
  await page.getByText('The past cannot be simulated').waitFor();
});

it('fits a phone, in Chinese and in the dark', async () => {
  const page = await app.open('/what-if', { ...phone, locale: 'zh-CN', colorScheme: 'dark' });
  await page.getByText('影响最大的是').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'what-if-table-phone');
  await page.getByRole('table').getByRole('link').first().click();
  await page.getByRole('region', { name: '失去的节点' }).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'what-if-impact-phone');
});
