import { node } from '@taintdeck/lab';
import { expectAccessible, screenshot, startWebApp } from '../browser.test-kit';

let app;
const call = (...request) => app.server.call(...request);
const listed = async (path, name) => (await call('GET', path)).items.find((each) => each.name === name);
const button = (within, name) => within.getByRole('button', { name, exact: true });
const pool = (...taints) =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'List',
    items: [[], [], taints].map((own, at) => node(`web-${at}`, { taints: own, labels: { pool: 'web' } })),
  });

/** Saves a form that has gone stale, takes the other change in, and saves again. */
async function saveOver(page, shows, picture?) {
  await button(page, 'Save').click();
  const refusal = page.getByRole('alert').filter({ hasText: 'someone else changed this' });
  await refusal.getByText(shows).waitFor();
  await expectAccessible(page);
  if (picture) await screenshot(page, picture);
  await button(refusal, 'Load their change and keep my edits').click();
  await page.getByText('The form now has their change').waitFor();
  if (picture) await screenshot(page, `${picture}-merged`);
  await button(page, 'Save').click();
  await page.getByText('The form now has their change').waitFor({ state: 'detached' });
}

beforeAll(async () => {
  app = await startWebApp();
  await call('PUT', '/clusters/staging/snapshot', pool('debug:NoSchedule'));
});
afterEach(() => app.closePages());
afterAll(() => app.stop());

it('does not restore a grant that was removed while "Edit access" was open', async () => {
  const grants = [{ role: 'viewer' }, { role: 'editor', clusters: ['prod-*'] }];
  const { user } = await call('POST', '/users', { name: 'on-call', grants });
  const page = await app.open('/access', { viewport: { width: 1280, height: 1200 } });
  await button(page, 'Actions for on-call').click();
  await page.getByRole('menuitem', { name: 'Edit access' }).click();
  await page.getByRole('dialog').getByLabel('Groups').fill('sre');
  await page.keyboard.press('Enter');
  await call('PATCH', `/users/${user.id}`, { grants: [grants[0]] });
  await saveOver(page, 'prod-*', 'conflict-access');
  expect(await listed('/users', 'on-call')).toMatchObject({ grants: [grants[0]], groups: ['sre'] });
});

it("keeps a pool rule's new selector, and the description that was typed", async () => {
  const rule = { name: 'no-spot', never: 'spot', selector: 'pool=system' };
  await call('POST', '/pool-rules', rule);
  const page = await app.open('/rules?rule=no-spot');
  await button(page, 'Edit').click();
  await page.getByRole('dialog').getByLabel('Description').fill('Add-ons need steady nodes');
  await call('PUT', '/pool-rules/no-spot', { ...rule, selector: 'pool in (system,web)' });
  await saveOver(page, 'pool in (system,web)', 'conflict-rule');
  expect(await listed('/pool-rules', 'no-spot')).toMatchObject({
    selector: 'pool in (system,web)',
    description: 'Add-ons need steady nodes',
  });
});

it('checks a rules file again if the rules changed after its check', async () => {
  const page = await app.open('/rules');
  await button(page, 'Apply YAML').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Rules as YAML').fill('rules:\n- {name: no-legacy, never: legacy}');
  await dialog.getByRole('checkbox').check();
  await button(dialog, 'Check').click();
  await button(dialog, 'Apply YAML').waitFor();
  await call('POST', '/pool-rules', { name: 'late', never: 'late' });
  await button(dialog, 'Apply YAML').click();
  await dialog.getByText('someone else changed the rules').waitFor();
  expect(await listed('/pool-rules', 'late')).toBeDefined();
  await button(dialog, 'Check').click();
  await dialog.getByText(/^late\b/).waitFor();
  await button(dialog, 'Apply YAML').click();
  await dialog.waitFor({ state: 'detached' });
  expect(await listed('/pool-rules', 'late')).toBeUndefined();
});

it("lets a cluster's settings follow other changes until they are edited, and merges them after", async () => {
  const page = await app.open('/cluster?name=staging');
  const settings = page.getByRole('region', { name: 'Settings' });
  await settings.waitFor();
  await call('PATCH', '/clusters/staging', { labels: { env: 'test' } });
  await settings.getByText('env=test').waitFor();
  await settings.getByLabel('Pool label').fill('pool');
  await call('PATCH', '/clusters/staging', {
    labels: { env: 'staging' },
    admission: { PodNodeSelector: true },
  });
  await saveOver(page, 'env=staging', 'conflict-cluster');
  expect(await call('GET', '/clusters/staging')).toMatchObject({
    labels: { env: 'staging' },
    settings: { poolLabel: 'pool', admission: { PodNodeSelector: true } },
  });
});

it('merges the changes to a channel, and to an approval rule', async () => {
  const channel = { name: 'ops', kind: 'slack', url: app.server.url, enabled: false };
  const { id } = await call('POST', '/notification-channels', channel);
  const page = await app.open(`/notifications?edit=${id}`);
  await page.getByRole('dialog').getByLabel('Name').fill('platform');
  await call('PATCH', `/notification-channels/${id}`, { keys: ['nvidia.com/*'] });
  await saveOver(page, 'nvidia.com/*');
  expect(await listed('/notification-channels', 'platform')).toMatchObject({ keys: ['nvidia.com/*'] });

  const rule = await call('POST', '/approval-rules', { name: 'large' });
  await page.goto('/plans?tab=rules');
  await button(page, 'Edit').click();
  await page.getByRole('dialog').getByLabel('More nodes than').fill('20');
  await call('PUT', `/approval-rules/${rule.id}`, { name: 'large', evictionsOver: 50 });
  await saveOver(page, '50');
  expect(await listed('/approval-rules', 'large')).toMatchObject({ nodesOver: 20, evictionsOver: 50 });
});

it('mutes only what was read, and says when a finding has outgrown its mute', async () => {
  const page = await app.open('/findings');
  await button(page, 'Mute…').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Reason').fill('Kept for debugging');
  await call('PUT', '/clusters/staging/snapshot', pool('debug:NoExecute'));
  await dialog.getByText('This finding has changed').waitFor();
  await screenshot(page, 'conflict-mute');
  await button(dialog, 'Use the latest').click();
  await button(dialog, 'Mute').click();
  await page.getByText('Muted 1').waitFor();
  await call('PUT', '/clusters/staging/snapshot', pool('debug:NoExecute', 'gpu:NoSchedule'));
  await page.getByText(/It has changed since platform-admin muted it.*Kept for debugging/).waitFor();
  await screenshot(page, 'findings-outgrown-mute');
});
