import { headlineOf } from '@taintdeck/contract';
import { runTaintdeck, serverToken } from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../../browser.test-kit';
import { links } from '../../navigation/links';
import { button, panel } from '../plans.test-kit';

let app, plan;

beforeAll(async () => {
  app = await startWebApp({ sampleFleet: true });
  const { items } = await app.server.call('GET', '/plans');
  plan = await app.server.call(
    'GET',
    `/plans/${items.find(({ status }) => status === 'awaiting_approval').id}`,
  );
});
afterEach(() => app.closePages());
afterAll(() => app.stop());

test.each([
  ['a laptop', {}],
  ['a phone', { ...phone, colorScheme: 'dark' }],
])('the lead and the worst workload are above the fold on %s', async (device, profile) => {
  const page = await app.open(links.plan(plan.id), profile);
  const lead = await page.getByText(headlineOf(plan.impact).text).boundingBox();
  const worst = panel(page, 'Workloads').getByRole('listitem').first();
  expect(await worst.textContent()).toContain(plan.impact.workloads[0].name);
  const { y, height } = await worst.boundingBox();
  expect(lead.y).toBeLessThan(y);
  expect(y + height).toBeLessThan(page.viewportSize().height);
  await expectAccessible(page);
  await screenshot(page, `plan-story-on-${device.replace(' ', '-')}`);
});

test('DaemonSets are folded away, and the drawing’s table accounts for every pod', async () => {
  const page = await app.open(links.plan(plan.id));
  const daemonSet = panel(page, 'Workloads').getByText(/^DaemonSet ·/);
  await button(page, 'As a table').click();
  expect(await daemonSet.count()).toBe(0);
  await page.getByRole('button', { name: /^\d+ DaemonSets?$/ }).click();
  await daemonSet.first().waitFor();

  const table = page.getByRole('table', { name: 'Where the pods go' });
  const counts = await table.locator('tbody td:last-child').allTextContents();
  expect(counts.reduce((sum, count) => sum + Number(count), 0)).toBe(plan.impact.counts.evictions);
  await table
    .getByRole('row', { name: new RegExp(`Stay Pending.* ${plan.impact.counts.pending}$`) })
    .waitFor();
  await expectAccessible(page);
});

test('the command line tells what the page does, in the same order', async () => {
  const page = await app.open(links.plan(plan.id));
  await panel(page, 'Room in each pool').waitFor();
  const shown = (await page.getByRole('main').innerText()).replaceAll('→', '->');
  const env = { TAINTDECK_URL: app.server.url, TAINTDECK_TOKEN: serverToken };
  const { stdout } = await runTaintdeck(['plans', 'show', plan.id], { env });
  const story = [
    headlineOf(plan.impact).text,
    'monitoring/grafana',
    '1 -> 0 -> 1 ready',
    'shop/redis',
    'pods move to general.',
    'Each served only its own node',
    'Where the pods go',
    'Room in each pool',
    '16 -> 13 of 16 nodes open',
    'Disruption budgets broken',
  ];
  for (const text of [shown, stdout]) {
    const told = story.filter((words) => text.includes(words));
    expect(told.sort((a, b) => text.indexOf(a) - text.indexOf(b))).toEqual(story);
  }
});
