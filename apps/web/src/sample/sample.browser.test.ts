import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

let app;

beforeAll(async () => {
  app = await startWebApp();
});
afterEach(() => app.closePages());
afterAll(() => app?.stop());

const thingsOn = (page, name = 'Four things to try') => page.getByRole('region', { name });

it('loads the sample from the first page, and answers four questions with one click each', async () => {
  const page = await app.open('/');
  await page.getByRole('button', { name: 'Load the sample fleet' }).click();
  for (const [question, answer] of [
    ['Why is this pod Pending?', 'has a taint that it does not tolerate'],
    ['What would this taint evict?', 'shop/redis'],
    ['Who caused the outage?', 'sample-ml-admin'],
    ['What if a zone is lost?', 'data/postgres'],
  ]) {
    await thingsOn(page).getByRole('link', { name: question }).click();
    await thingsOn(page).waitFor({ state: 'detached' });
    await page.getByText(answer).first().waitFor();
    await page.goBack();
  }
  await thingsOn(page).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'things-to-try');
});

it('says that a plan is made up and what to do instead, in Chinese on a phone', async () => {
  const page = await app.open('/', { ...phone, locale: 'zh-CN', colorScheme: 'dark' });
  const question = thingsOn(page, '试试这四件事').getByRole('link', { name: '这个污点会驱逐什么？' });
  await question.waitFor();
  await expectAccessible(page);
  await question.click();
  await page.getByRole('status').filter({ hasText: '这个计划是虚构的' }).getByRole('link').click();
  await page.waitForURL('**/clusters/add');
});

it('marks the week in lists and in the past, and does not export it', async () => {
  const page = await app.open('/history?key=driver-upgrade');
  const notice = page.getByText('The plans and history of the sample clusters are made up.');
  await notice.waitFor();
  await page.getByText('Made up · Outside Taintdeck').first().waitFor();
  await page.getByRole('button', { name: 'Export', disabled: true }).waitFor();
  await page.goto('/plans');
  await page.getByRole('row', { name: /Retire three general nodes.*Made up/ }).waitFor();
  await page.goto(`/nodes?at=${new Date(Date.now() - 86_400_000).toISOString()}`);
  await notice.waitFor();
});

it('offers to load a sample again that has no week', async () => {
  const page = await app.open('/help');
  const plans = /\/api\/v1\/plans\?.*status=awaiting_approval/;
  await page.route(plans, (route) => route.fulfill({ json: { items: [], nextCursor: null } }));
  await page.goto('/');
  const reload = page.getByRole('button', { name: 'Load the sample again' });
  await reload.waitFor();
  expect(await thingsOn(page).getByRole('link').count()).toBe(2);
  await Promise.all([
    page.waitForResponse((reply) => reply.url().endsWith('/sample-fleet') && reply.status() === 201),
    page.waitForRequest((request) => request.method() === 'DELETE').then(() => page.unroute(plans)),
    reload.click(),
  ]);
  await thingsOn(page).getByRole('link', { name: 'Who caused the outage?' }).waitFor();
});
