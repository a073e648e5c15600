import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import * as lab from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';

const { node } = lab;
const eksHost = '0123abcd.gr7.eu-west-1.eks.example';
let app;

beforeAll(async () => {
  // With no identity of its own, the server stops before it asks any cloud.
  const noIdentity = Object.keys(process.env).filter((name) => /^(AWS|AZURE|GCE|GOOGLE)_/.test(name));
  const env = Object.fromEntries(noIdentity.map((name) => [name, undefined]));
  app = await startWebApp({ env: { ...env, TAINTDECK_CLOUD_IDENTITY_HOSTS: eksHost } });
});
afterEach(() => app.closePages());
afterAll(() => app?.stop());

it('says what a snapshot leaves unknown, and lets an admin override an admission plugin', async () => {
  await app.server.call('PUT', '/clusters/site/snapshot', JSON.stringify(node('n1')));
  const page = await app.open('/cluster?name=site');
  await page.getByText('Which pods run where').waitFor();
  await page.getByText('Taintdeck assumes that none of these is on.').waitFor();

  await page.getByRole('radiogroup', { name: 'PodNodeSelector' }).getByText('On', { exact: true }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('row', { name: 'PodNodeSelector Set by an admin On' }).waitFor();
  const { settings } = await app.server.call('GET', '/clusters/site');
  expect(settings.admission).toMatchObject({ PodNodeSelector: true, PodTolerationRestriction: null });
});

it('refuses a pool label that no node has, and says when the nodes have lost theirs', async () => {
  const upload = (labels) =>
    app.server.call('PUT', '/clusters/racks/snapshot', JSON.stringify(node('n1', { labels })));
  await upload({ rack: 'a' });
  const page = await app.open('/cluster?name=racks');
  const save = async (label) => {
    await page.getByLabel('Pool label').fill(label);
    await page.getByRole('button', { name: 'Save' }).click();
  };
  await save('rak');
  await page.getByText('No node of racks has the label rak').waitFor();
  await save('rack');
  await page.getByRole('region', { name: 'Overview' }).getByText('rack', { exact: true }).waitFor();
  await upload({});
  await page.getByText('No node has the pool label rack').waitFor();
  await app.server.call('DELETE', '/clusters/racks');
});

it('says once why a cluster cannot be read', async () => {
  const plane = await lab.borrowControlPlane({ name: 'away' });
  const proxy = await lab.startFaultProxy(plane.port);
  try {
    await app.server.call('POST', '/clusters', {
      name: 'away',
      kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
    });
    await app.server.untilLive('away');
    await proxy.stop();
    const page = await app.open('/cluster?name=away');
    const panel = page.getByRole('region', { name: 'Admission policy' });
    await panel.getByText('cannot be checked until the cluster can be read').waitFor();
    expect(await panel.getByRole('status').count()).toBe(0);
  } finally {
    await app.server.request('DELETE', '/clusters/away');
    await proxy.stop();
    await plane.stop();
  }
});

it('takes a cluster that someone else removes out of the picker and the badge', async () => {
  const items = [node('n1', { taints: ['a:NoSchedule'] }), lab.deployment('web')];
  await app.server.call(
    'PUT',
    '/clusters/old/snapshot',
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
  const page = await app.open('/help?cluster=old');
  const findings = page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Findings' });
  await findings.getByText('1', { exact: true }).waitFor();
  await app.server.call('DELETE', '/clusters/old');
  await page.getByRole('button', { name: 'Clusters: All clusters' }).waitFor();
  await page.getByText('no longer selected: old').waitFor();
  await findings.getByText('1', { exact: true }).waitFor({ state: 'detached' });

  await page.goto('/history?cluster=old');
  await page.getByRole('button', { name: 'Clusters: old' }).click();
  await page.getByText('Not in the fleet').waitFor();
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

describe('adding a cluster', () => {
  const eksKubeconfig = JSON.stringify({
    'current-context': 'prod-eu',
    clusters: [
      { name: 'eu', cluster: { server: `https://${eksHost}` } },
      { name: 'us', cluster: { server: 'https://203.0.113.7' } },
    ],
    users: [
      {
        name: 'eu',
        user: { exec: { command: 'aws', args: ['eks', 'get-token', '--cluster-name', 'prod-eu'] } },
      },
      { name: 'us', user: { exec: { command: 'gke-gcloud-auth-plugin' } } },
    ],
    contexts: ['eu', 'us'].map((name) => ({ name: `prod-${name}`, context: { cluster: name, user: name } })),
  });
  const click = (page, name) => page.getByRole('button', { name }).click();
  const alert = (page, hasText) => page.getByRole('alert').filter({ hasText }).waitFor();

  it('shows commands that work as they are, and names a cluster that is here already', async () => {
    const plane = await lab.borrowControlPlane({ name: "eu's prod" });
    const proxy = await lab.startFaultProxy(plane.port);
    try {
      const { kubectl } = await lab.findPrograms('kubernetes');
      const HOME = lab.temporaryDirectory();
      const env = { HOME, KUBECONFIG: plane.kubeconfigPath, PATH: `${dirname(kubectl)}:${process.env.PATH}` };
      const shell = async (script) => (await promisify(execFile)('sh', ['-ec', script], { env })).stdout;
      const page = await app.open('/clusters/add');
      await page.getByLabel('kubectl context').fill(plane.name);
      await page.getByRole('radiogroup', { name: 'Rights' }).getByText('Editing').click();
      const command = await page
        .getByRole('group', { name: 'The command that connects' })
        .filter({ hasText: '--mode editing' })
        .innerText();
      // The token takes the place of signing in.
      await shell(`export TAINTDECK_TOKEN=${lab.serverToken}
        taintdeck() { [ "$1" = login ] || node dist/taintdeck.mjs "$@"; }
        ${command}`);
      await app.server.untilLive(plane.name);

      await click(page, 'Make the service account yourself');
      const kubeconfig = await shell(await page.getByText('cluster=$(kubectl').innerText());
      await page.getByRole('textbox', { name: 'Kubeconfig' }).fill(kubeconfig);
      await page.getByRole('group', { name: plane.name }).getByLabel('Name in Taintdeck').fill('twice');
      await click(page, 'Test the connection');
      await page.getByText('Signed in as system:serviceaccount:taintdeck:taintdeck').waitFor();
      expect(await page.getByRole('group', { name: plane.name }).innerText()).toContain(
        'It has every permission',
      );
      await click(page, 'Add the cluster');
      await alert(page, `here already, as ${plane.name}`);
      await expectAccessible(page);
      await screenshot(page, 'add-cluster-duplicate');

      await lab.addWhileDown(app.server, proxy, {
        name: 'late',
        kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
      });
      await page.goto('/cluster?name=late');
      await page.getByText(`also here as ${plane.name}`).waitFor();
      await screenshot(page, 'cluster-here-twice');
    } finally {
      await app.server.request('DELETE', '/clusters/late');
      await proxy.stop();
      await app.server.request('DELETE', `/clusters/${encodeURIComponent(plane.name)}`);
      await plane.stop();
    }
  });

  it('offers the server’s identity for a cloud’s kubeconfig, and takes the same from a form', async () => {
    const page = await app.open('/clusters/add');
    await page.getByRole('textbox', { name: 'Kubeconfig' }).fill(eksKubeconfig);
    await page.getByText('uses the plugin of EKS').waitFor();
    await page.getByText('by adding 203.0.113.7 to TAINTDECK_CLOUD_IDENTITY_HOSTS').waitFor();
    await page.getByRole('textbox', { name: 'Role to assume' }).fill('admin');
    await click(page, 'Add the cluster');
    await alert(page, 'Give the role as an ARN');

    await page.getByRole('tab', { name: 'EKS, GKE or AKS' }).click();
    await page.getByRole('textbox', { name: 'Name in Taintdeck' }).fill('prod-eu');
    await page.getByRole('textbox', { name: 'API server' }).fill(`https://${eksHost}`);
    await click(page, 'Add the cluster');
    await alert(page, 'This server has no AWS identity');
    await expectAccessible(page);
    await screenshot(page, 'add-cluster-cloud');
  });

  it.each([
    ['en', {}],
    ['zh-dark', { locale: 'zh-CN', colorScheme: 'dark' }],
    ['phone', phone],
  ])('is accessible: %s', async (name, profile) => {
    const page = await app.open('/clusters/add', profile);
    await page.getByRole('textbox', { name: 'Kubeconfig' }).fill(eksKubeconfig);
    await page.getByRole('group', { name: 'prod-eu' }).waitFor();
    await expectAccessible(page);
    await screenshot(page, `add-cluster-${name}`);
    await page.goto('/clusters/add?from=cloud&cloud=gke');
    await page.getByText('gcloud container').waitFor();
    await expectAccessible(page);
    await screenshot(page, `add-cluster-gke-${name}`);
  });
});
