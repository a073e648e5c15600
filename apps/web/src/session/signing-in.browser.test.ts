import { freePort, runTaintdeck, serverSecretKey, startPostgres } from '@taintdeck/lab';
import { newTerminal } from '@taintdeck/lab/login.test-kit';
import { startProvider } from '@taintdeck/lab/sign-on-provider.test-kit';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

const groups = { chief: [], engineer: ['staff'], busy: Array.from({ length: 201 }, (_, n) => `group-${n}`) };
const inChinese = { locale: 'zh-CN', colorScheme: 'dark' };
let app, provider, postgres, databaseUrl;

beforeAll(async () => {
  const port = await freePort();
  [provider, postgres] = await Promise.all([
    startProvider(`http://127.0.0.1:${port}`, groups, { likeEntra: true }),
    startPostgres(),
  ]);
  databaseUrl = await postgres.createDatabase();
  const env = {
    ...provider.env,
    TAINTDECK_OIDC_SCOPES: 'openid email groups',
    TAINTDECK_LOCAL_PASSWORDS: 'false',
    TAINTDECK_TRUST_PROXY: '1',
  };
  app = await startWebApp({ port, env, databaseUrl, firstAdmin: false });
  await app.server.call('PUT', '/groups/staff', { grants: [{ role: 'viewer' }] });
});
afterEach(() => app.closePages());
afterAll(async () => {
  provider?.stop();
  await app?.stop();
  await postgres?.dispose();
});

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();

async function review(page, name) {
  await expectAccessible(page);
  await screenshot(page, `sign-in-${name}`);
}

async function signOn(account, path, profile = {}) {
  const page = await app.open(path, { user: null, ...profile });
  await page.locator('a[href^="/api/v1/sso"]').click();
  await page.getByLabel('Account').fill(account);
  await press(page, 'Allow');
  return page;
}

it('makes the first admin without a password, and offers none', async () => {
  const signedOut = await app.open('/', { user: null });
  await signedOut.getByText('No admin can sign in yet').waitFor();
  expect(await signedOut.locator('input').count()).toBe(0);
  await review(signedOut, 'no-passwords');

  const page = await signOn('chief', app.server.link);
  await page.getByText('You are signed in as chief@example.com.').waitFor();
  await review(page, 'first-admin');
  await press(page, 'Make me the admin');
  await page.getByRole('link', { name: 'Access', exact: true }).click();
  await page.getByRole('row', { name: /chief@example.com.*Admin/ }).waitFor();
  expect(await page.getByRole('button', { name: 'Invite a user' }).isDisabled()).toBe(true);
});

it('logs the command line in through single sign-on, then shows and revokes the login', async () => {
  const terminal = newTerminal();
  const { link, code, ended } = await terminal.startLogin(app.server.url);
  const page = await signOn('engineer', `${link}?code=${code}`);
  const field = page.getByLabel('Code');
  expect(await field.inputValue()).toBe('');
  await field.fill('AAAA-AAAA');
  await press(page, 'Continue');
  await page.getByText('No login is waiting with this code.').waitFor();
  await review(page, 'code');
  await field.fill(code.toLowerCase());
  await press(page, 'Continue');
  expect(await page.getByRole('button', { name: 'Approve' }).isDisabled()).toBe(true);
  await page.getByRole('checkbox').check();
  await review(page, 'question');
  await press(page, 'Approve');
  expect(await ended).toEqual({ status: 0, stderr: expect.stringContaining('as engineer@example.com') });
  expect((await terminal.run('clusters')).status).toBe(0);
  await review(page, 'approved');

  await page.getByRole('link', { name: 'See or revoke your logins' }).click();
  await page.getByRole('row', { name: /127\.0\.0\.1/ }).waitFor();
  await review(page, 'account');
  await page.getByRole('button', { name: /^Revoke the login on/ }).click();
  await press(page.getByRole('dialog'), 'Revoke');
  await page.getByText('No command line is logged in.').waitFor();
  expect((await terminal.run('clusters')).stderr).toContain('Run `taintdeck login`');
});

it('warns of a request from another address, whose name stays text, and denies it', async () => {
  const machine = '<b>deploy</b>@bastion-eu-1';
  const stranger = { token: null, headers: { 'x-forwarded-for': '203.0.113.7' } };
  const { code, token } = await app.server.call('POST', '/login-requests', { machine }, stranger);
  const page = await signOn('engineer', '/cli', { ...inChinese, ...phone });
  await page.getByLabel('代码').fill(code);
  await press(page, '继续');
  for (const text of [machine, '203.0.113.7', '该地址与此浏览器的地址不同'])
    await page.getByText(text).waitFor();
  await review(page, 'elsewhere');
  await press(page, '拒绝');
  await page.getByRole('heading', { name: '已拒绝登录' }).waitFor();
  expect((await app.server.call('GET', '/login-requests/status', undefined, { token })).status).toBe(
    'denied',
  );
});

it('tells someone in too many groups what an admin must do, and keeps the way back', async () => {
  const page = await signOn('busy', '/cli');
  await page.getByText('add User.Read to TAINTDECK_OIDC_SCOPES').waitFor();
  expect(new URL(page.url()).searchParams.get('next')).toBe('/cli');
  await review(page, 'too-many-groups');
});

it('lets an operator in by the link from the command line', async () => {
  const { stdout } = await runTaintdeck(['admin', 'sign-in-link', 'rescuer', '--admin'], {
    env: { DATABASE_URL: databaseUrl, TAINTDECK_SECRET_KEY: serverSecretKey },
  });
  const page = await app.open('/recover#token=used-up', { user: null, ...inChinese });
  await press(page, '登录');
  const refusal = page.getByRole('main').getByRole('alert');
  await refusal.waitFor();
  await page.goto(stdout.trim());
  await refusal.waitFor({ state: 'detached' });
  await review(page, 'recovery');
  await press(page, '登录');
  await page.waitForURL('/');
  await page.goto('/access');
  await page.getByRole('row', { name: /rescuer 正常 密码登录已关闭/ }).waitFor();
  await review(page, 'users');
  const { code } = await app.server.call(
    'POST',
    '/login-requests',
    { machine: 'root@bastion' },
    { token: null },
  );
  await page.request.post('/api/v1/login-requests/approve', { data: { code } });
  await page.goto('/access?tab=tokens');
  await page.getByRole('row', { name: /root@bastion rescuer/ }).waitFor();
  await review(page, 'logins');
});
