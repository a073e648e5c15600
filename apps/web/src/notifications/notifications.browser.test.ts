import { eventually, node, receiverSecret, startReceiver } from '@taintdeck/lab';
import { Webhook } from 'standardwebhooks';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

let app;
let receiver;

beforeAll(async () => {
  const env = { TAINTDECK_NOTIFY_QUIET_SECONDS: '0.3', TAINTDECK_NOTIFY_RETRY_SECONDS: '600' };
  [app, receiver] = await Promise.all([startWebApp({ env }), startReceiver()]);
});
afterEach(() => app.closePages());
afterAll(async () => {
  receiver?.stop();
  await app?.stop();
});

function upload(taints) {
  const items = Array.from({ length: 24 }, (_, index) => node(`gpu-${index}`, { taints }));
  return app.server.call(
    'PUT',
    '/clusters/prod-eu/snapshot',
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
}

it('lets an admin add a channel, test it, see a message wait and send it on', async () => {
  await upload([]);
  const page = await app.open('/notifications');
  const button = (name) => page.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');
  await page.getByText('Nobody is told yet').waitFor();
  await expectAccessible(page);

  await button('Add a channel').click();
  await dialog.getByText('Signed webhook').click();
  await dialog.getByLabel('Name').fill('On-call');
  await dialog.getByLabel('Address').fill('pager');
  await dialog.getByLabel('New findings').uncheck();
  await dialog.getByPlaceholder('nvidia.com/*').fill('nvidia.com/*');
  await page.keyboard.press('Enter');
  await button('Save').click();
  await dialog.getByText('must be a whole http or https URL').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'notifications-form');
  await dialog.getByLabel('Address').fill(receiver.url);
  await button('Save').click();
  const secret = await page.getByRole('group', { name: 'Signing secret' }).innerText();
  await button('I have stored it').click();

  await button('Send a test').click();
  await page.getByText('The test reached On-call.').waitFor();
  const [{ body, headers }] = receiver.requests;
  expect(new Webhook(secret).verify(body, headers)).toMatchObject({ type: 'channel.test' });

  const slack = {
    name: '#platform',
    kind: 'slack',
    url: receiver.url,
    clusters: ['prod-*'],
    keys: ['k'.repeat(317), 'dedicated'],
  };
  await app.server.call('POST', '/notification-channels', slack);
  receiver.reply = () => ({ status: 503 });
  await upload(['nvidia.com/gpu=present:NoSchedule']);
  await page.getByText('The receiver answered 503. 1 message waits.').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'notifications');
  for (const [name, profile] of [
    ['zh-dark', { locale: 'zh-CN', colorScheme: 'dark' }],
    ['phone', phone],
  ] as const) {
    const other = await app.open('/notifications', profile);
    await other.getByText('503').first().waitFor();
    await expectAccessible(other);
    await screenshot(other, `notifications-${name}`);
  }

  receiver.reply = () => ({ status: 200 });
  await button('24 changes made outside Taintdeck').click();
  await page.reload();
  await button('Try now').click();
  await dialog.getByText('Delivered').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'notifications-message');
  await page.keyboard.press('Escape');

  await button('More actions for On-call').click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await dialog.getByLabel('Name').fill('Pager');
  await button('Save').click();
  await button('More actions for Pager').waitFor();
  const { items } = await app.server.call('GET', '/notification-channels');
  expect(items[1]).toMatchObject({ name: 'Pager', keys: ['nvidia.com/*'], status: 'working' });
  expect(items[1].events).not.toContain('finding.new');
  const html = await page.content();
  expect([secret, receiverSecret].filter((text) => html.includes(text))).toEqual([]);

  await button('More actions for Pager').click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await button('Delete').click();
  await page.getByText('Nothing has been sent yet').waitFor();
  await eventually(async () => (await button('Send a test').count()) === 1);
});
