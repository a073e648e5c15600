import { readFileSync } from 'node:fs';
import {
  borrowControlPlane,
  budget,
  daemonSet,
  deployment,
  eventually,
  node,
  startKubelets,
} from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';
import { links } from '../navigation/links';
import { button, panel, review, untilStatus } from '../plans/plans.test-kit';

let plane, kubelets, app;
const poolLabel = 'cloud.google.com/gke-nodepool';
const machine = (name, ...taints) => node(name, { taints, labels: { [poolLabel]: name.split('-')[0] } });
const trainer = { kind: 'Deployment', namespace: 'ml', name: 'trainer' };

/** By workload, the pools of its pods. */
async function places() {
  const found = {};
  for (const { metadata, spec, status } of (await plane.get('/api/v1/pods')).items)
    (found[metadata.labels.app] ??= []).push(status.phase === 'Running' ? spec.nodeName.split('-')[0] : '-');
  return Object.fromEntries(Object.entries(found).map(([name, pools]) => [name, pools.sort().join(' ')]));
}

async function choose(page, field, option) {
  await field.click();
  await page.getByRole('option', { name: option, exact: true }).click();
  await page.keyboard.press('Escape');
}

beforeAll(async () => {
  plane = await borrowControlPlane({ name: 'eu' });
  kubelets = startKubelets(plane);
  // While the GPU nodes are the only ones, everything lands on them.
  for (const object of [
    machine('gpu-1'),
    machine('gpu-2'),
    deployment('checkout', { namespace: 'shop', replicas: 4 }),
    budget('checkout', { namespace: 'shop', maxUnavailable: 1 }),
    deployment('trainer', { namespace: 'ml', replicas: 1 }),
    daemonSet('logs', { namespace: 'kube-system' }),
  ])
    await plane.create(object);
  await eventually(async () =>
    expect(await places()).toEqual({ checkout: 'gpu gpu gpu gpu', trainer: 'gpu', logs: 'gpu gpu' }),
  );
  await plane.create(machine('web-1'));
  await plane.kubectl('cordon', 'gpu-1', 'gpu-2');
  await plane.kubectl('-n', 'ml', 'scale', 'deployment/trainer', '--replicas=4');
  await eventually(async () =>
    expect(await places()).toMatchObject({ trainer: 'gpu web web web', logs: 'gpu gpu web' }),
  );
  await plane.kubectl('uncordon', 'gpu-1', 'gpu-2');
  app = await startWebApp({ kubeconfigs: [plane.kubeconfigPath] });
  await app.server.untilLive('eu');
});
afterEach(() => app.closePages());
afterAll(async () => {
  await app.stop();
  await kubelets.stop();
  await plane.stop();
});

it('dedicates a pool, and ends with every pod where it should be', async () => {
  const page = await app.open(links.dedicate());
  await choose(page, page.getByPlaceholder('Choose clusters').first(), 'eu');
  await choose(page, page.getByPlaceholder('pool=gpu'), `${poolLabel}=gpu`);
  await page.getByText('2 nodes match.').waitFor();
  await page.getByPlaceholder('dedicated=ml:NoSchedule').fill('dedicated=ml:NoSchedule');
  await page.getByPlaceholder('Search by namespace or name').click();
  await page.getByRole('option', { name: 'ml/trainer (Deployment)' }).click();
  await page.getByRole('option', { name: 'kube-system/logs (DaemonSet)' }).click();
  await page.keyboard.press('Escape');
  await page.getByLabel('Move them off').check();
  await page.getByRole('textbox', { name: /^Name/ }).fill('gpu-for-ml');
  await button(page, 'Allow only ml, kube-system').click();
  await page.getByRole('textbox', { name: /^Reason/ }).fill('Keep the GPUs for ML');
  await panel(page, 'Files to commit').getByText('eu/workloads/kube-system/daemonset-logs.yaml').waitFor();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download eu/pools/gpu.tf' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(
    'resource "google_container_node_pool" "gpu"',
  );
  await expectAccessible(page);
  await screenshot(page, 'dedicate');

  await button(page, 'Save the rule and the plan').click();
  await page.getByText('Move other pods off').waitFor();
  await screenshot(page, 'dedicate-plan');
  const id = new URL(page.url()).searchParams.get('id');
  await page.goBack();
  await page.getByLabel('Move them off').waitFor();
  await page.reload();
  await panel(page, 'Files to commit').getByText('eu/workloads/ml/deployment-trainer.yaml').waitFor();
  expect(await page.getByRole('textbox', { name: /^Name/ }).inputValue()).toBe('gpu-for-ml');
  await page.goForward();
  await button(page, 'Apply').click();
  await page.getByRole('dialog').getByRole('textbox').fill('evict 4');
  await button(page.getByRole('dialog'), 'Apply').click();
  await untilStatus(page, 'Applied');

  await eventually(async () =>
    expect(await places()).toEqual({
      trainer: 'gpu gpu gpu gpu',
      checkout: 'web web web web',
      logs: 'gpu gpu web',
    }),
  );
  const { evicted } = await app.server.call('GET', `/plans/${id}`);
  expect(evicted.pods.map(({ namespace, predicted }) => [namespace, predicted])).toEqual(
    Array(4).fill(['shop', true]),
  );
  await page.getByText('All 2 workloads became Ready again.').waitFor();
  await screenshot(page, 'dedicate-applied');
  // The files are committed after the plan has run, so they must still hold the whole change.
  await page.goBack();
  await panel(page, 'Files to commit')
    .getByText(
      /name: trainer[^]*nodeSelector[^]*key: dedicated|name: trainer[^]*key: dedicated[^]*nodeSelector/,
    )
    .waitFor();
  await page.getByRole('link', { name: 'Download eu/pools/gpu.tf' }).waitFor();
  await page.goto(links.rules());
  await page.getByRole('table').getByText('Holds on 2 nodes').waitFor();
  expect((await app.server.call('GET', `/history/entries?planId=${id}`)).items).toMatchObject([
    { maintenance: null },
  ]);
});

it('moves a workload to another pool from its page, and edits its selector', async () => {
  await plane.create(machine('batch-1', 'dedicated=batch:NoSchedule'));
  await app.server.call('POST', '/pool-rules', {
    name: 'batch',
    selector: `${poolLabel}=batch`,
    carry: 'dedicated=batch:NoSchedule',
  });
  const page = await app.open(links.workload('eu', trainer));
  await page.getByRole('link', { name: 'Move to a pool' }).click();
  await page.getByLabel('Pool', { exact: true }).selectOption('batch');
  await page.getByText('1 node matches.').waitFor();
  await page.getByRole('textbox', { name: /^Reason/ }).fill('Train on the batch pool');
  await button(page, 'Save the plan').click();
  await page.getByText('4 pods move without harm.').waitFor();
  await screenshot(page, 'move-plan');
  await button(page, 'Apply').click();
  await eventually(async () => expect(await places()).toMatchObject({ trainer: 'batch batch batch batch' }));

  await page.goto(links.editTolerations('eu', trainer));
  const field = page.getByRole('textbox', { name: 'Node selector' });
  await field.fill('pool in (a,b)');
  await panel(page, 'Node selector')
    .getByText(/holds only key=value terms/)
    .waitFor();
  await field.fill('pool=next');
  await page.getByText(/No node matches pool=next/).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'edit-selector');
  await review(page, 'Wait for the next pool');
  await panel(page, 'Changes').getByText('pool=next').waitFor();
});

it('tells whether a team may pin a workload to a pool', async () => {
  const grants = [{ role: 'editor', namespaces: ['ml'], nodeSelector: `${poolLabel}=gpu` }];
  const { id } = await app.server.call('POST', '/tokens', { name: 'ml', grants });
  const page = await app.open('/access');
  await page.getByRole('tab', { name: 'Check access' }).click();
  await page.getByLabel('Who', { exact: true }).selectOption(`token:${id}`);
  await page.getByLabel('Wants to').selectOption('change-node-selector');
  const field = (name) => page.getByLabel(name, { exact: true }).and(page.locator('input'));
  await field('Cluster').fill('eu');
  await field('Namespace').fill('ml');
  for (const [selector, answer] of [
    ['', 'Without a node selector'],
    ['pool in (a,b)', 'holds only key=value terms'],
    ['kubernetes.io/os=linux', 'covers every node'],
    ['kubernetes.io/hostname=gpu-1', 'The deciding grant'],
  ]) {
    await field('Node selector').fill(selector);
    await panel(page, 'Answer').getByText(answer).waitFor();
  }
  await screenshot(page, 'access-check-selector');
});

it('reads in Chinese, in the dark, and on a phone', async () => {
  const page = await app.open(links.dedicate({ in: 'eu', ...trainer }), {
    locale: 'zh-CN',
    colorScheme: 'dark',
  });
  await page.getByPlaceholder('pool=gpu').fill('team=research');
  await page.getByPlaceholder('dedicated=ml:NoSchedule').fill('dedicated=research:NoSchedule');
  await page.getByLabel('平台').selectOption('Karpenter');
  await page.getByText('kind: NodePool').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'dedicate-zh');
  await page.setViewportSize(phone.viewport);
  await expectAccessible(page);
  await screenshot(page, 'dedicate-phone');
});
