import { eventually, node, borrowControlPlane } from '@taintdeck/lab';
import { admin, expectAccessible, screenshot, startWebApp } from './browser.test-kit';
import { button, panel, review, taintsOf, untilStatus } from './plans/plans.test-kit';

let app, eu, us, restarted;

async function startCluster(name: string) {
  const plane = await borrowControlPlane({ name, controllers: false });
  for (const number of [1, 2]) {
    await plane.create(node(`${name}-general-${number}`, { labels: { pool: 'general' } }));
    await plane.create(
      node(`${name}-gpu-${number}`, {
        labels: { pool: 'gpu' },
        taints: ['nvidia.com/gpu=present:NoSchedule'],
      }),
    );
  }
  return plane;
}

beforeAll(async () => {
  // On the embedded database, as after `npm start`.
  [app, eu, us] = await Promise.all([
    startWebApp({ firstAdmin: false, databaseUrl: undefined }),
    startCluster('eu'),
    startCluster('us'),
  ]);
});
afterEach(() => app.closePages());
afterAll(() => Promise.all([restarted?.stop(), app?.stop(), eu?.stop(), us?.stop()]));

test('from the printed link to a taint on a pool in two clusters, in history and there after a restart', async () => {
  const page = await app.open('/setup#token=from-an-earlier-start', { user: null });
  const goTo = (name: string) =>
    page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name }).click();
  const createAdmin = async () => {
    await page.getByLabel('User name').fill(admin.name);
    await page.getByLabel(/^Password/).fill(admin.password);
    await page.getByLabel('Repeat the password').fill(admin.password);
    await button(page, 'Create admin').click();
  };
  await createAdmin();
  const refusal = page.getByRole('main').getByRole('alert');
  await refusal.waitFor();
  // Only the fragment differs, so the browser loads nothing.
  await page.goto(app.server.link);
  await refusal.waitFor({ state: 'detached' });
  await createAdmin();

  for (const plane of [eu, us]) {
    await page.getByRole('link', { name: 'Add a cluster' }).first().click();
    await page.getByRole('textbox', { name: 'Kubeconfig' }).fill(plane.kubeconfigText);
    await button(page, 'Test the connection').click();
    await page.getByText('It has every permission needed to read and to edit.').waitFor();
    await expectAccessible(page);
    await button(page, 'Add the cluster').click();
    await page.getByRole('row', { name: new RegExp(`^${plane.name} .*Live`) }).waitFor();
  }
  await expectAccessible(page);

  await goTo('Nodes');
  await page.getByRole('columnheader', { name: /nvidia\.com\/\s*gpu/ }).waitFor();
  for (const cluster of ['eu', 'us']) await page.getByLabel(`Select pool gpu in ${cluster}`).click();
  await page.getByText('4 nodes selected in 2 clusters').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'story-nodes');

  await button(page, 'Edit taints').click();
  await page.getByRole('combobox', { name: 'Key' }).fill('dedicated');
  await page.getByLabel('Value', { exact: true }).fill('ml');
  await review(page, 'Dedicate the GPU pools');
  const added = panel(page, 'Changes').locator('[data-step=added] code');
  expect(await added.allTextContents()).toEqual(['dedicated=ml:NoSchedule', 'dedicated=ml:NoSchedule']);
  expect(await taintsOf(eu, 'eu-gpu-1')).not.toContain('dedicated=ml:NoSchedule');
  await expectAccessible(page);
  await screenshot(page, 'story-plan');

  await button(page, 'Apply').click();
  await untilStatus(page, 'Applied');
  for (const plane of [eu, us]) {
    expect(await taintsOf(plane, `${plane.name}-gpu-2`)).toEqual(
      expect.arrayContaining(['dedicated=ml:NoSchedule', 'nvidia.com/gpu=present:NoSchedule']),
    );
    expect(await taintsOf(plane, `${plane.name}-general-1`)).not.toContain('dedicated=ml:NoSchedule');
  }

  await goTo('History');
  const rowsWith = (taint: string) =>
    page
      .getByRole('main')
      .getByRole('listitem')
      .filter({ has: page.locator('time'), hasText: taint });
  const mine = rowsWith('Dedicate the GPU pools').filter({ hasText: admin.name });
  const untilMineAreListed = async () => {
    await mine.getByRole('button', { name: /\b4\b/, expanded: false }).click();
    await eventually(async () =>
      expect(
        await mine.locator('[data-step=added]').filter({ hasText: 'dedicated=ml:NoSchedule' }).count(),
      ).toBe(4),
    );
  };
  const theirs = rowsWith('repair=disk:NoSchedule').filter({
    hasText: 'kubectl-taint',
    hasNotText: admin.name,
  });
  await untilMineAreListed();
  await us.kubectl('taint', 'nodes', 'us-general-1', 'repair=disk:NoSchedule');
  await theirs.waitFor();
  await expectAccessible(page);
  await screenshot(page, 'story-history');

  const history = page.url();
  await page.goto('about:blank');
  await app.server.stop();
  restarted = await app.server.startAgain();
  await restarted.untilLive('eu', 'us');
  await page.goto(history);
  await theirs.waitFor();
  await untilMineAreListed();
  await goTo('Nodes');
  await page.getByRole('columnheader', { name: /dedicated/ }).waitFor();
  await goTo('Plans');
  await page.getByRole('row', { name: /Dedicate the GPU pools.*Applied/ }).waitFor();
  await goTo('Fleet');
  await expectAccessible(page);
}, 400_000);
