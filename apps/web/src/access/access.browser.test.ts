import { text } from 'node:stream/consumers';
import { eventually, freePort } from '@taintdeck/lab';
import { join, mint } from '@taintdeck/lab/people.test-kit';
import { signOn as signOnByHttp, startProvider } from '@taintdeck/lab/sign-on-provider.test-kit';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

const member = { name: 'ml-oncall', password: 'a password of their own' };
const teamSentence =
  'Editor: may change taints on nodes matching team=ml, with the key ml.example.com/* and the effect NoSchedule or PreferNoSchedule, in cluster *prod*.';
const groups = { engineer: ['ml-team', 'everyone'], visitor: [], contractor: ['scoped'] };
let app, provider, cluster;

beforeAll(async () => {
  const port = await freePort();
  provider = await startProvider(`http://127.0.0.1:${port}`, groups);
  app = await startWebApp({ port, env: provider.env, sampleFleet: true });
  cluster = (await app.server.call('GET', '/clusters')).items.find(({ name }) => name.includes('prod')).name;
});
afterEach(() => app.closePages());
afterAll(async () => {
  provider?.stop();
  await app?.stop();
});

const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
const field = (scope, name) => scope.getByLabel(name, { exact: true }).and(scope.locator('input, select'));

async function choose(page, holder, action) {
  await press(page, `Actions for ${holder}`);
  await page.getByRole('menuitem', { name: action }).click();
}

async function addGrant(page, name) {
  await press(page, 'Add a grant');
  await page.getByRole('menuitem', { name }).last().click();
}

async function review(page, name) {
  await expectAccessible(page);
  await screenshot(page, `access-${name}`);
}

async function signOn(account, path = '/account', answer = 'Allow') {
  const page = await app.open(path, { user: null });
  await page.getByRole('link', { name: 'Continue with single sign-on' }).click();
  await page.getByLabel('Account').fill(account);
  await press(page, answer);
  return page;
}

describe('a team member', () => {
  it('is invited with a scoped grant, by a link that works once', async () => {
    const page = await app.open('/access');
    await press(page, 'Invite a user');
    await field(page, 'Name').fill(member.name);
    await addGrant(page, 'Editor');
    await field(page, 'Clusters').fill('*prod*');
    await field(page, 'Node selector').fill('team in (');
    await field(page, 'Taint keys').fill('ml.example.com/*');
    await page.locator('input[aria-invalid=true]').fill('team=ml');
    await page.getByText(teamSentence).waitFor();
    await review(page, 'invite');
    await press(page, 'Create the link');
    const link = await page.getByRole('group', { name: 'Link', exact: true }).textContent();
    await press(page, 'I have stored it');
    await page.getByRole('row', { name: /ml-oncall Invited/ }).waitFor();

    const theirs = await app.open('/invite#token=an-older-one', { user: null });
    await theirs.getByText('This link has expired or has been used.').waitFor();
    await theirs.goto(link);
    await field(theirs, 'Password').fill(member.password);
    await field(theirs, 'Repeat the password').fill(member.password);
    await review(theirs, 'accept');
    await press(theirs, 'Save and sign in');
    await theirs.getByRole('link', { name: 'Access', exact: true }).click();
    await theirs.getByText(teamSentence).waitFor();
    expect(await theirs.getByRole('tab').allTextContents()).toEqual([
      'Your rights',
      'Tokens',
      'Check access',
    ]);
    await page.getByRole('row', { name: /ml-oncall Active/ }).waitFor();
    await theirs.goto(link);
    await theirs.getByText('This link has expired or has been used.').waitFor();
  });

  it('can be asked about, and the answer gives the deciding grant or what is lacking', async () => {
    const page = await app.open('/access');
    await choose(page, member.name, 'Check access');
    const answer = page.getByRole('region', { name: 'Answer' });
    await field(page, 'Cluster').fill(cluster);
    await field(page, 'Node').fill('team=ml');
    await field(page, 'Key').fill('ml.example.com/busy');
    await answer.getByText(teamSentence).waitFor();
    await review(page, 'check');
    await field(page, 'Effect').selectOption('NoExecute');
    await answer.getByText('allows NoExecute').waitFor();
    const [node] = (await app.server.call('GET', `/nodes?cluster=${cluster}&selector=team!%3Dml`)).items;
    await field(page, 'Node').fill(node.name);
    await answer.getByText('covers the taints of this node').waitFor();
  });

  it('makes a token within their rights, sees it once, revokes it and changes their password', async () => {
    const page = await app.open('/account', { user: member });
    await press(page, 'New token');
    await field(page, 'Name').fill('pipeline');
    await page.getByText('No grants yet.').waitFor();
    await press(page, 'Add a grant');
    await page.getByRole('menuitem', { name: teamSentence }).waitFor();
    await screenshot(page, 'access-add-a-grant');
    await page.getByRole('menuitem', { name: teamSentence }).click();
    await field(page, 'NoExecute').check();
    await press(page, 'Create the token');
    await page.getByRole('alert').getByText('allows more than the creator').waitFor();
    await field(page, 'NoExecute').uncheck();
    await press(page, 'Create the token');
    const token = await page.getByRole('group', { name: 'Token', exact: true }).textContent();
    const statusWithToken = async () =>
      (await app.server.request('GET', '/clusters', undefined, { token })).status;
    await review(page, 'token');
    await press(page, 'I have stored it');
    await page.getByRole('row', { name: /pipeline/ }).waitFor();
    expect(await page.content()).not.toContain(token);
    expect(await statusWithToken()).toBe(200);
    await review(page, 'account');
    await choose(page, 'pipeline', 'Revoke');
    await press(page, 'Revoke');
    await page.getByText('No active tokens').waitFor();
    expect(await statusWithToken()).toBe(401);

    await field(page, 'Current password').fill(member.password);
    member.password = 'another password of their own';
    for (const name of ['New password', 'Repeat the password']) await field(page, name).fill(member.password);
    await press(page, 'Change the password');
    await page.getByText('Your password is changed').waitFor();
  });

  it('is led to sign-in as soon as an admin disables them', async () => {
    const theirs = await app.open('/access?tab=log', { user: member });
    await theirs.getByText('This needs the auditor role.').waitFor();
    const page = await app.open('/access');
    await choose(page, member.name, 'Disable');
    await press(page, 'Disable');
    await theirs.waitForURL(/\/sign-in/);
    await choose(page, 'platform-admin', 'Remove');
    await press(page, 'Remove');
    await page.getByText('That would leave no admin').waitFor();
  });
});

it('gives nothing that was not chosen, to an invited user, a group or a token', async () => {
  await app.server.call('PUT', '/groups/scoped', { grants: [{ role: 'viewer', clusters: [cluster] }] });
  const page = await app.open('/access');
  await press(page, 'Invite a user');
  await field(page, 'Name').fill('newcomer');
  await field(page, 'Groups').fill('scoped');
  await page.getByRole('option', { name: 'scoped' }).click();
  await field(page, 'Name').click();
  await review(page, 'invite-to-a-group');
  await press(page, 'Create the link');
  await press(page, 'I have stored it');
  const { items } = await app.server.call('GET', '/users');
  expect(items.find(({ name }) => name === 'newcomer')).toMatchObject({ groups: ['scoped'], grants: [] });
  for (const [tab, button] of Object.entries({ groups: 'Add a group', tokens: 'New token' })) {
    await page.goto(`/access?tab=${tab}`);
    await press(page, button);
    await page.getByRole('dialog').getByText('No grants yet.').waitFor();
  }
});

it('says why a token is paused or will be, and still lets it be revoked', async () => {
  const viewer = [{ role: 'viewer', clusters: [cluster] }];
  const leaver = await join(app.server, 'leaver', viewer);
  await mint(app.server, 'nightly-report', viewer, leaver);
  await app.server.call('PATCH', `/users/${leaver.id}`, { disabled: true });
  provider.behaviour.refreshTokens = 'never';
  await mint(app.server, 'laptop', viewer, await signOnByHttp(app.server.url, 'contractor'));
  provider.behaviour.refreshTokens = 'with-consent';

  const chinese = await app.open('/access?tab=tokens', { locale: 'zh-CN', colorScheme: 'dark' });
  await chinese.getByRole('row', { name: /nightly-report.*已暂停.*leaver 已被停用/ }).waitFor();
  await review(chinese, 'paused-tokens-zh');
  const page = await app.open('/access?tab=tokens');
  await page.getByRole('row', { name: /laptop.*Active.*unless its owner signs in/ }).waitFor();
  const row = page.getByRole('row', { name: /nightly-report.*Paused.*when an admin enables leaver/ });
  await row.waitFor();
  await review(page, 'paused-tokens');
  await choose(page, 'nightly-report', 'Revoke');
  await press(page, 'Revoke');
  await row.waitFor({ state: 'detached' });
});

describe('clusters chosen by label', () => {
  it('stay chosen through a change of role, and the log says what a change of labels did', async () => {
    const page = await app.open('/access?tab=groups');
    await press(page, 'Add a group');
    await field(page, 'Name').fill('on-call');
    await addGrant(page, 'Editor');
    await field(page, 'Cluster labels').fill('env=prdo');
    await page.getByText('No cluster matches today.').waitFor();
    await field(page, 'Cluster labels').fill('env=prod');
    await page.getByText(`Matches today: ${cluster}`).waitFor();
    await review(page, 'cluster-selector');
    await page.getByRole('dialog').getByText('Viewer', { exact: true }).click();
    await press(page, 'Save');
    await page.getByRole('row', { name: /on-call.*Viewer.*clusters labelled env=prod/ }).waitFor();

    const rules = await app.open('/plans?tab=rules', { colorScheme: 'dark' });
    await press(rules, 'Add a rule');
    await rules.getByRole('textbox', { name: 'Name' }).fill('Production');
    await field(rules, 'Cluster labels').fill('env=prod');
    await review(rules, 'approval-by-label');
    await press(rules, 'Save');
    await rules.getByRole('row', { name: /Production env=prod/ }).waitFor();

    const { labels } = await app.server.call('GET', `/clusters/${cluster}`);
    await app.server.call('PATCH', `/clusters/${cluster}`, { labels: { ...labels, env: 'staging' } });
    const log = await app.open('/access?tab=log', { locale: 'zh-CN' });
    await log
      .getByRole('row', { name: /cluster.relabelled/ })
      .getByRole('button')
      .click();
    await log.getByText('审批规则 Production').waitFor();
    await log.getByText('用户组 on-call').waitFor();
    await review(log, 'relabelled');
  });
});

describe('single sign-on', () => {
  it('uses PKCE, returns to the page that was asked for, and gives the grants of the groups', async () => {
    const admin = await app.open('/access?tab=groups');
    await press(admin, 'Add a group');
    await field(admin, 'Name').fill('ml-team');
    await addGrant(admin, 'Auditor');
    await field(admin, 'Clusters').fill(cluster);
    await field(admin, 'Name').click();
    await press(admin, 'Save');
    await admin.getByRole('row', { name: /ml-team/ }).waitFor();

    const page = await signOn('engineer');
    await page.getByText(`Auditor: may see cluster ${cluster},`).waitFor();
    await page.getByText('your provider keeps your password').waitFor();
    expect(new Set(provider.challengeMethods)).toEqual(new Set(['S256']));
    expect(provider.consents).toContain('engineer');
    const { items } = await (await page.request.get('/api/v1/clusters')).json();
    expect(items.map(({ name }) => name)).toEqual([cluster]);
    await admin.getByRole('row', { name: /ml-team.*engineer@example.com/ }).waitFor();
    await review(admin, 'groups');
  });

  it('takes the grants away when the provider drops the group', async () => {
    groups.visitor = ['ml-team'];
    const first = await signOn('visitor');
    await first.getByText('Auditor: may see').waitFor();
    groups.visitor = [];
    const second = await signOn('visitor', '/nodes');
    await second.getByRole('heading', { name: 'No access yet' }).waitFor();
    expect((await first.request.get('/api/v1/clusters')).status()).toBe(403);
  });

  it('explains a denial, a disabled account and an answer that this browser did not ask for', async () => {
    const denied = await signOn('engineer', '/', 'Deny');
    await denied.getByText('The provider did not confirm who you are.').waitFor();
    await review(denied, 'sign-in');
    await denied.goto('/api/v1/sso/callback?code=x&state=y');
    await denied.getByText('began in another browser').waitFor();
    const { id } = (await app.server.call('GET', '/users')).items.find(({ name }) =>
      name.startsWith('visitor'),
    );
    await app.server.call('PATCH', `/users/${id}`, { disabled: true });
    await (await signOn('visitor')).getByText('Your account is disabled here.').waitFor();
  });
});

it('searches the access log, and exports what it shows', async () => {
  const page = await app.open('/access?tab=log');
  await review(page, 'log');
  await page.getByRole('searchbox').fill('ml-team');
  await eventually(async () => (await page.getByRole('row').count()) === 2);
  await press(page, 'Export');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'CSV' }).click(),
  ]);
  const lines = (await text(await download.createReadStream())).trim().split('\r\n');
  expect(lines.slice(1)).toEqual([expect.stringContaining('platform-admin,group.changed,ml-team')]);
  await press(page, 'Details');
  await page.getByRole('dialog').getByText('Auditor: may see').waitFor();
  await review(page, 'entry');
});

it('fits the access log on a phone', async () => {
  const page = await app.open('/access?tab=log', phone);
  const table = page.getByRole('table');
  await table.waitFor();
  await screenshot(page, 'access-log-on-a-phone');
  expect(await table.evaluate(({ parentElement: frame }) => frame.scrollWidth - frame.clientWidth)).toBe(0);
});

it.each(['users', 'groups', 'tokens'])('gives the grants of %s the width of a phone', async (tab) => {
  const grants = [{ role: 'editor', namespaces: ['shop'] }];
  await app.server.call('POST', '/tokens', { name: `beside-${tab}`, grants });
  await app.server.call('PUT', '/groups/shop-team', { grants });
  await app.server.call('POST', '/users', { name: `beside-${tab}`, grants });
  const page = await app.open(`/access?tab=${tab}`, phone);
  const { x, width } = await page
    .getByRole('cell', { name: /Editor: may/ })
    .first()
    .boundingBox();
  expect(width).toBeGreaterThan(300);
  expect(x + width).toBeLessThanOrEqual(phone.viewport.width);
});

it('keeps markup and the longest key as text, in Chinese, in the dark and on a phone', async () => {
  const name = '<img src=x> 值班';
  const grants = [
    { role: 'editor', namespaces: ['ml', 'ml-*'], taintKeys: ['k'.repeat(317)], effects: ['NoExecute'] },
    { role: 'approver', clusters: [cluster], nodeSelector: 'team=ml', namespaces: ['ml'] },
  ];
  await app.server.call('POST', '/users', { name, grants, groups: ['ml-team'] });
  await review(await app.open('/access'), 'users');
  for (const [size, profile] of Object.entries({ wide: {}, phone })) {
    const page = await app.open('/access', { ...profile, locale: 'zh-CN', colorScheme: 'dark' });
    await page.getByRole('cell', { name, exact: true }).waitFor();
    await review(page, `users-zh-${size}`);
    await press(page, `${name} 的操作`);
    await page.getByRole('menuitem', { name: '编辑权限' }).click();
    await page.getByRole('dialog').getByText('可在所有集群中变更').waitFor();
    await review(page, `editor-zh-${size}`);
  }
});
