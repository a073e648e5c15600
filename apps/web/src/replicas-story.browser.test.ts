import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import {
  eventually,
  findPrograms,
  freePort,
  startFaultProxy,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { startProvider } from '@taintdeck/lab/sign-on-provider.test-kit';
import { startWebApp } from './browser.test-kit';
import { links } from './navigation/links';
import { button } from './plans/plans.test-kit';

const groups = { ana: ['sre'], ben: ['sre', 'staff'] };
let app, postgres, databaseUrl, provider, balancer, publicUrl, one, two, cluster, otherCluster;

const portOf = (replica) => Number(new URL(replica.url).port);

beforeAll(async () => {
  const port = await freePort();
  [balancer, postgres] = await Promise.all([startFaultProxy(port), startPostgres()]);
  publicUrl = `http://127.0.0.1:${balancer.port}`;
  [provider, databaseUrl] = await Promise.all([startProvider(publicUrl, groups), postgres.createDatabase()]);
  const env = { ...provider.env, TAINTDECK_PUBLIC_URL: publicUrl, TAINTDECK_LOG_LEVEL: 'debug' };
  [app, two] = await Promise.all([
    startWebApp({ port, databaseUrl, env, firstAdmin: false, sampleFleet: true }),
    startTaintdeck({ databaseUrl, env }),
  ]);
  one = app.server;
  [cluster, otherCluster] = (await one.call('GET', '/clusters')).items.map(({ name }) => name);
  await one.call('PUT', '/groups/sre', { grants: [{ role: 'viewer', clusters: [cluster] }] });
  await one.call('PUT', '/groups/staff', { grants: [{ role: 'viewer', clusters: [otherCluster] }] });
});
afterEach(() => app.closePages());
afterAll(async () => {
  provider?.stop();
  await Promise.all([balancer?.stop(), two?.stop(), app?.stop()]);
  await postgres?.dispose();
});

const rowOf = (page, name) => page.getByRole('row', { name: new RegExp(`^${name} `) });
const statusOf = async (replica, headers) =>
  (await replica.request('GET', `/clusters/${cluster}`, undefined, { token: null, headers })).status;
const statusesOf = (headers) => Promise.all([one, two].map((replica) => statusOf(replica, headers)));

async function cookieOf(page) {
  const cookies = await page.context().cookies(publicUrl);
  return { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join('; ') };
}

/** The load balancer changes replica while the person is at the provider. */
async function signOn(account, first, second) {
  const marks = [first, second].map((replica) => replica.output().length);
  const stepsSeen = () =>
    [first, second].map((replica, at) => [
      ...new Set(
        replica
          .output()
          .slice(marks[at])
          .match(/\/api\/v1\/sso[^"]*/g),
      ),
    ]);
  balancer.retarget(portOf(first));
  const page = await app.open(publicUrl + links.clusters(), { user: null });
  await page.getByRole('link', { name: 'Continue with single sign-on' }).click();
  await page.getByLabel('Account').fill(account);
  balancer.retarget(portOf(second));
  await button(page, 'Allow').click();
  await rowOf(page, cluster).waitFor();
  await eventually(() => expect(stepsSeen()).toEqual([['/api/v1/sso'], ['/api/v1/sso/callback']]));
  return page;
}

/** Cookies ignore ports, so these tabs share the session, and each stays with its replica. */
function openTabOnEach(page) {
  return Promise.all(
    [one, two].map(async (replica) => {
      const tab = await page.context().newPage();
      await tab.goto(replica.url + links.clusters());
      await rowOf(tab, cluster).waitFor();
      return tab;
    }),
  );
}

/** Also brings forward the half-hourly check with the provider. */
async function changeGroups(account, names) {
  groups[account] = names;
  const { psql } = await findPrograms('postgres');
  const statements = `UPDATE users SET next_check_at = now() WHERE name = '${account}@example.com';
    UPDATE signals SET revision = revision + 1 WHERE topic = 'access'`;
  await promisify(execFile)(psql, [databaseUrl, '-Xwqc', statements]);
}

test('a sign-in begins on one replica and ends on the other, works on both, and is signed out of both', async () => {
  const page = await signOn('ana', one, two);
  expect(page.url()).toBe(publicUrl + links.clusters());
  const tabs = await openTabOnEach(page);
  const session = await cookieOf(page);
  expect(await statusesOf(session)).toEqual([200, 200]);

  await page.getByRole('button', { name: /ana@example\.com/ }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  for (const each of [page, ...tabs]) await each.waitForURL(/\/sign-in/);
  expect(await statusesOf(session)).toEqual([401, 401]);
});

test('open pages on both replicas follow the groups that a person loses and regains at the provider', async () => {
  const page = await signOn('ben', two, one);
  const tabs = await openTabOnEach(page);
  const session = await cookieOf(page);

  await changeGroups('ben', ['staff']);
  for (const tab of tabs) {
    await rowOf(tab, cluster).waitFor({ state: 'detached' });
    await rowOf(tab, otherCluster).waitFor();
  }
  expect(await statusesOf(session)).toEqual([404, 404]);

  await changeGroups('ben', []);
  for (const tab of tabs) await tab.getByRole('heading', { name: 'No access yet' }).waitFor();
  expect(await statusesOf(session)).toEqual([403, 403]);

  await changeGroups('ben', ['sre']);
  for (const tab of tabs) await rowOf(tab, cluster).waitFor();
  expect(await statusesOf(session)).toEqual([200, 200]);
});
