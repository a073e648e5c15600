import { node } from '@taintdeck/lab';
import { startWebApp } from '../browser.test-kit';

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
