import { text } from 'node:stream/consumers';
import { deployment, eventually, markRunning, node, pod, borrowControlPlane } from '@taintdeck/lab';
import { join, mint } from '@taintdeck/lab/people.test-kit';
import { expectAccessible, phone, startWebApp } from '../browser.test-kit';

let plane;
let app;

beforeAll(async () => {
  plane = await borrowControlPlane();
  for (const name of ['gpu-1', 'gpu-2', 'spot-1']) {
    await plane.create(node(name, { labels: { pool: name.split('-')[0] } }));
    await eventually(async () => !(await plane.get(`/api/v1/nodes/${name}`)).spec.taints);
  }
  await markRunning(plane, await plane.create(pod('trainer', { namespace: 'ml', nodeName: 'gpu-1' })));
  app = await startWebApp({ kubeconfigs: [`eu=${plane.kubeconfigPath}`] });
  await app.server.untilLive('eu');
  const { id } = await app.server.call('POST', '/plans', {
    reason: 'Dedicate the GPU pool',
    taints: [{ clusters: ['eu'], selector: 'pool=gpu', specs: ['team=ml:NoSchedule'] }],
  });
  await app.server.call('POST', `/plans/${id}/apply`);
  await eventually(async () => (await app.server.call('GET', `/changes?planId=${id}`)).items.length === 2);
  await plane.kubectl('taint', 'node', 'spot-1', `${'long.'.repeat(50)}com/${'k'.repeat(63)}:NoSchedule`);
});

afterEach(() => app.closePages());
afterAll(() => Promise.all([app?.stop(), plane?.stop()]));

it('answers what changed on a pool, who did it and what it evicted, and leads to a plan that undoes it', async () => {
  const page = await app.open('/history');
  const list = page.getByRole('region', { name: 'Changes', exact: true });
  await list.getByText('spot-1').waitFor();
  await page.getByPlaceholder('Pool').click();
  await page.getByRole('option', { name: 'gpu' }).click();
  await list.getByText('spot-1').waitFor({ state: 'detached' });

  await plane.kubectl('taint', 'node', 'gpu-1', 'broken:NoExecute');
  const outside = list.getByRole('listitem').filter({ hasText: 'ml/trainer' });
  expect(await outside.textContent()).toMatch(
    /broken:NoExecute.*Evicted 1 pod.*Outside Taintdeck.*via kubectl-taint/,
  );
  await list.getByRole('button', { name: '2 changes by one plan' }).click();
  await list.getByRole('link', { name: 'gpu-2' }).waitFor();
  await page.getByRole('group', { name: 'gpu-1 · eu' }).getByText('broken').waitFor();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Export' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'JSON Lines' }).click();
  expect((await text(await (await download).createReadStream())).trimEnd().split('\n')).toHaveLength(3);

  await outside.locator('time').click();
  await page.getByRole('cell', { name: 'trainer' }).waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'View the fleet before' }).click();
  await page.waitForURL(/\/nodes\?cluster=eu&at=/);
  await page.goBack();
  const created = page.waitForResponse(/\/undo$/);
  await page.getByRole('button', { name: 'Make a plan that undoes it' }).click();
  expect((await created).status()).toBe(201);
  await page.getByRole('heading', { name: /^Undo the change to / }).waitFor();
});

it('verifies and compares, on a phone, in Chinese and in the dark', async () => {
  const page = await app.open('/history', { ...phone, locale: 'zh-CN', colorScheme: 'dark' });
  await page.getByRole('group', { name: 'spot · eu' }).waitFor();
  await expectAccessible(page);
  await page.getByRole('button', { name: '校验' }).click();
  await page.getByText('完好').waitFor();

  const { items } = await app.server.call('GET', '/changes?type=baseline');
  await page.goto(`/history/compare?leftAt=${items[0].at}`);
  await page.getByRole('heading', { name: '3 处差异' }).waitFor();
  await expectAccessible(page);
});

it('offers no comparison with the future, and no retry for a time before the record', async () => {
  const page = await app.open(`/history/compare?leftAt=${new Date(Date.now() + 86_400_000).toISOString()}`);
  await page.getByText('That instant is still to come.').waitFor();
  await page.getByLabel('Instant (empty for now)').first().fill('2020-01-01T00:00');
  await page.getByText('Nothing is recorded for eu before').waitFor();
  expect(await page.getByRole('button', { name: 'Try again' }).count()).toBe(0);
  await page.getByRole('button', { name: 'Use the earliest instant on record' }).click();
  await page.getByRole('heading', { name: '3 differences' }).waitFor();

  await page.goto('/node?in=eu&name=gpu-1&at=2020-01-01T00:00:00Z');
  await page.getByRole('alert').getByText('Nothing is recorded for eu before').waitFor();
  expect(await page.getByRole('button', { name: 'Try again' }).count()).toBe(0);
});

it('calls a page a view of the past only if it is one, and keeps the instant meanwhile', async () => {
  const at = new Date().toISOString();
  const page = await app.open(`/plans?at=${at}`);
  const banner = page.getByRole('status').filter({ hasText: 'Back to now' });
  for (const path of ['/access?', '/findings?', '/rules?', '/history/compare?', '/plans?']) {
    await page.goto(`${path}at=${at}`);
    expect([path, await banner.textContent()]).toEqual([
      path,
      expect.stringMatching(/^This page is not a view of/),
    ]);
  }
  await page.getByRole('link', { name: 'Nodes', exact: true }).click();
  await banner.getByText('Read-only view of').waitFor();
  await page.getByRole('link', { name: 'Access', exact: true }).click();
  await banner.getByText('This page is not a view of').waitFor();
  await page.getByRole('tab', { name: 'Access log' }).click();
  await banner.getByText('Read-only view of').waitFor();
});

describe('after a plan that a token wrote, a change of selectors and labels, and a gap', () => {
  let before;
  let meanwhile;
  let planned;
  let restarted;
  const changes = async (query) => (await app.server.call('GET', `/changes?${query}`)).items;

  beforeAll(async () => {
    const { server } = app;
    await plane.create(deployment('web', { namespace: 'ml', replicas: 0 }));
    before = (await eventually(async () => (await changes('type=workload-added'))[0])).at;
    const ana = await join(server, 'ana', [{ role: 'editor' }, { role: 'approver' }]);
    const token = await mint(
      server,
      'ana',
      [{ role: 'editor' }],
      await join(server, 'bo', [{ role: 'editor' }]),
    );
    await server.call('POST', '/approval-rules', { name: 'All', effects: ['NoSchedule'] });
    const taints = [{ clusters: ['eu'], nodes: ['gpu-2'], specs: ['kernel:NoSchedule'] }];
    const { id } = await server.call('POST', '/plans', { reason: 'Kernel upgrade', taints }, token);
    await server.call('POST', `/plans/${id}/approve`, {}, ana);
    await server.call('POST', `/plans/${id}/apply`, undefined, ana);
    planned = await eventually(async () => (await changes(`planId=${id}`))[0]);
    const spec = { template: { spec: { nodeSelector: { disk: 'ssd' } } } };
    await plane.patch('/apis/apps/v1/namespaces/ml/deployments/web', { spec });
    await eventually(async () => (await changes('type=selectors'))[0]);
    await plane.kubectl('label', 'node', 'gpu-2', 'disk=ssd');
    await eventually(async () => (await changes('type=labels'))[0]);
    await server.stop();
    meanwhile = new Date().toISOString();
    await plane.kubectl('taint', 'node', 'spot-1', 'reclaim:NoExecute');
    restarted = await server.startAgain();
    await app.server.untilLive('eu');
    await eventually(async () => (await changes('type=gap'))[0]);
  });

  afterAll(() => restarted?.stop());

  it('filters by a pattern of keys, and hides the gap on request', async () => {
    const page = await app.open('/history');
    const list = page.getByRole('region', { name: 'Changes', exact: true });
    await list.getByText('Kernel upgrade').waitFor();
    await page.getByPlaceholder('Key').fill('recl*');
    await page.keyboard.press('Enter');
    await list.getByText('Kernel upgrade').waitFor({ state: 'detached' });
    await list.getByText('Gap in the record', { exact: true }).waitFor();
    await page.getByRole('checkbox', { name: 'Show gaps' }).uncheck();
    await eventually(async () =>
      expect(await list.getByRole('link', { name: /^(eu|spot-1)$/ }).allTextContents()).toEqual(['spot-1']),
    );
    await list.getByText('Gaps in the record are hidden.').waitFor();
  });

  it.each([
    ['en-GB', "bo's token ana", 'Evictions unknown', 'eu was not being watched from'],
    ['zh-CN', 'bo 的令牌 ana', '驱逐情况未知', '期间未能监视 eu'],
  ])('names the author, and says what is not known, in %s', async (locale, author, unknown, unwatched) => {
    const page = await app.open('/history', { locale });
    const row = (text) => page.getByRole('listitem').filter({ hasText: text }).first();
    await row('Kernel upgrade').getByText(author).waitFor();
    await row('reclaim').getByText(unknown).waitFor();
    await row('ml/web').getByText('disk=ssd').waitFor();
    await page.goto(`/change?id=${planned.id}`);
    await page.getByText(author).first().waitFor();
    await page.goto(`/nodes?cluster=eu&at=${meanwhile}`);
    await page.getByText(unwatched).waitFor();
    await page.goto(`/history/compare?leftAt=${before}&rightAt=${meanwhile}`);
    await page.getByText(unwatched).waitFor();
    await page.getByRole('row').filter({ hasText: 'gpu-2' }).getByText('disk=ssd').waitFor();
    await expectAccessible(page);
  });
});

describe('after a rolling plan', () => {
  let server;

  beforeAll(async () => {
    server = await app.server.startAgain();
    const nodes = ['general-1', 'general-2'];
    for (const name of nodes) await plane.create(node(name, { labels: { pool: 'general' } }));
    for (let index = 0; index < 8; index++)
      await markRunning(
        plane,
        await plane.create(pod(`web-${index}`, { namespace: 'shop', nodeName: nodes[0] })),
      );
    await server.untilLive('eu');
    for (const rule of (await server.call('GET', '/approval-rules')).items)
      await server.call('DELETE', `/approval-rules/${rule.id}`);
    const { id } = await server.call('POST', '/plans', {
      reason: 'Patch the general pool',
      strategy: 'evacuate',
      consent: { unownedPods: true },
      taints: [{ clusters: ['eu'], nodes, cordon: true }],
      rolling: { holdSeconds: 0, allowNodesDown: true },
    });
    await server.call('POST', `/plans/${id}/apply`);
    await eventually(async () => (await server.call('GET', `/plans/${id}`)).status === 'applied');
  });

  afterAll(() => server?.stop());

  it.each([
    [{ locale: 'en-GB' }, 'Rolling maintenance', /Cordoned.*Uncordoned.*Evicted 8 pods/],
    [{ ...phone, locale: 'zh-CN', colorScheme: 'dark' }, '滚动维护', /已封锁.*已解除封锁.*8 个 Pod/],
  ])('shows one entry that opens to each node and pod, with %j', async (profile, name, story) => {
    const page = await app.open('/history?pool=general', profile);
    await page.getByRole('button', { name }).click();
    const row = page
      .getByRole('listitem')
      .filter({ hasText: 'general-1' })
      .filter({ hasText: 'shop/' })
      .last();
    await row.getByRole('button').click();
    expect(await row.textContent()).toMatch(story);
    expect((await row.textContent()).match(/shop\/web-\d/g)).toHaveLength(8);
    await expectAccessible(page);
  });

  describe('and a pool that grew and shrank, one of whose taints was lifted', () => {
    const taints = ['alpha', 'beta', 'gamma'].map((name) => ({
      key: `dedicated.platform.example.com/${name}`,
      effect: 'NoSchedule',
    }));

    beforeAll(async () => {
      for (const name of ['burst-1', 'burst-2', 'burst-3']) {
        await plane.create(node(name, { labels: { pool: 'burst' }, taints }));
        await eventually(async () => (await plane.get(`/api/v1/nodes/${name}`)).spec.taints.length === 3);
      }
      const leaving = [...taints, { key: 'karpenter.sh/disrupted', effect: 'NoSchedule' }];
      await plane.patch('/api/v1/nodes/burst-3?fieldManager=karpenter', { spec: { taints: leaving } });
      await plane.request('DELETE', '/api/v1/nodes/burst-3');
      await plane.kubectl('taint', 'node', 'burst-1', ...taints.map(({ key }) => `${key}-`));
      await plane.create(pod('stray', { namespace: 'shop', nodeSelector: { pool: 'burst' } }));
    });

    it.each(['/history?pool=burst', '/'])('folds the nodes, and shows what landed, at %s', async (path) => {
      const page = await app.open(path);
      const fold = page.getByRole('button', { name: /^Autoscaling: .* 1 (node )?left/ });
      await fold.waitFor();
      expect(await page.getByText('Node left').count()).toBe(0);
      await fold.click();
      await page.getByText('Node left').waitFor();
      const lifted = page.getByRole('listitem').filter({ hasText: '1 workload landed afterwards' });
      await lifted.getByText('shop/stray').waitFor();
      await expectAccessible(page);
      await lifted.locator('time').click();
      await page
        .getByRole('region', { name: 'Landed afterwards' })
        .getByRole('link', { name: 'shop/stray' })
        .waitFor();
      await expectAccessible(page);
    });

    it('shows whole keys and the whole time on a phone', async () => {
      const page = await app.open('/history?pool=burst&lanes=pool', phone);
      const chart = page.getByRole('group', { name: 'Taints over time' });
      await chart.getByText('example.com/gamma').waitFor();
      const cut = await chart.evaluate((whole) =>
        [whole, ...whole.querySelectorAll('code, code *')]
          .filter((part) => part.scrollWidth > part.clientWidth + 1)
          .map((part) => part.textContent),
      );
      expect(cut).toEqual([]);
    });
  });
});
