import { node } from '@taintdeck/lab';
import { expectAccessible, screenshot, startWebApp } from '../browser.test-kit';

let app;

beforeAll(async () => {
  app = await startWebApp();
});
afterEach(() => app.closePages());
afterAll(() => app?.stop());

it('says what a snapshot leaves unknown, and lets an admin override an admission plugin', async () => {
  await app.server.call('PUT', '/clusters/site/snapshot', JSON.stringify(node('n1')));
  const page = await app.open('/cluster?name=site');
  await page.getByText('Which pods run where').waitFor();
  await page.getByText('No such plugin is taken to be on.').waitFor();

  await page.getByRole('radiogroup', { name: 'PodNodeSelector' }).getByText('On', { exact: true }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('row', { name: 'PodNodeSelector On Set by an admin' }).waitFor();
  const { settings } = await app.server.call('GET', '/clusters/site');
  expect(settings.admission).toMatchObject({ PodNodeSelector: true, PodTolerationRestriction: null });
});

it.each([
  ['en-GB', 'Nothing is being recorded, because the database’s disk is full'],
  ['zh-CN', '数据库磁盘已满'],
])('says on every screen that nothing is being recorded, in %s', async (locale, sentence) => {
  await app.server.call('PUT', '/clusters/site/snapshot', JSON.stringify(node('n1')));
  const page = await app.open('/help', { locale });
  const stopped = { status: 'not-recording', error: { code: 'not_recording', params: { cause: 'full' } } };
  const { items } = await app.server.call('GET', '/clusters');
  const json = { items: items.map((cluster) => ({ ...cluster, ...stopped })), nextCursor: null };
  await page.route(/\/api\/v1\/clusters(\?|$)/, (route) => route.fulfill({ json }));
  for (const path of ['/history', '/plans', '/nodes', '/']) {
    await page.goto(path);
    await page.getByRole('alert').filter({ hasText: sentence }).filter({ hasText: 'site' }).first().waitFor();
  }
  await expectAccessible(page);
  await screenshot(page, `not-recording-${locale}`);
});
