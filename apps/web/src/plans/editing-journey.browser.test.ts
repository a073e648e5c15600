import {
  budget,
  deployment,
  eventually,
  job,
  limitedToken,
  node,
  pathOf,
  pod,
  borrowControlPlane,
  startKubelets,
} from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp } from '../browser.test-kit';
import { links } from '../navigation/links';
import { button, panel, review, taintsOf, untilStatus } from './plans.test-kit';

const approver = { name: 'second-person', password: 'another long password' };
const notReady = {
  key: 'node.kubernetes.io/not-ready',
  operator: 'Exists',
  effect: 'NoExecute',
  tolerationSeconds: 30,
};

let app, plane, kubelets;

const tolerationsOf = async (name: string) =>
  (await plane.get(`/apis/apps/v1/namespaces/shop/deployments/${name}`)).spec.template.spec.tolerations;
const planOn = (name: string, spec: string, fields = {}) =>
  app.server.call('POST', '/plans', {
    reason: `Work on ${name}`,
    taints: [{ clusters: ['eu'], nodes: [name], specs: [spec] }],
    ...fields,
  });

const untilBudgetCounts = () =>
  eventually(
    async () =>
      (await plane.get('/apis/policy/v1/namespaces/shop/poddisruptionbudgets/db')).status.currentHealthy ===
      1,
  );

async function paste(page, line: string) {
  await page.getByLabel(/kubectl/).fill(line);
  await page.keyboard.press('Enter');
}

async function pasteFromClipboard(page, text: string) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByLabel(/kubectl/).focus();
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press('Control+V');
}

const untilFocusOn = (page, text: string) =>
  eventually(async () => expect(await page.evaluate('document.activeElement.textContent')).toBe(text));

beforeAll(async () => {
  plane = await borrowControlPlane({ name: 'eu' });
  kubelets = startKubelets(plane);
  const pools = {
    'batch-1': [],
    'held-1': [],
    'late-1': [],
    'window-1': [],
    'general-1': [],
    'gpu-1': ['gpu=yes:NoSchedule'],
  };
  for (const [name, taints] of Object.entries(pools))
    await plane.create(node(name, { taints, labels: { pool: name.split('-')[0] } }));
  const shop = { namespace: 'shop' };
  await plane.create(pod('scratch', { ...shop, nodeName: 'batch-1' }));
  await plane.create(deployment('web', { ...shop, replicas: 0, tolerations: [notReady] }));
  await plane.create(deployment('db', { ...shop, nodeSelector: { pool: 'held' } }));
  await plane.create(budget('db', shop));
  app = await startWebApp({ kubeconfigs: [plane.kubeconfigPath] });
  const { link } = await app.server.call('POST', '/users', {
    name: approver.name,
    grants: [{ role: 'approver' }],
  });
  await app.server.call(
    'POST',
    '/invite/accept',
    { token: link.split('#token=')[1], password: approver.password },
    { token: null },
  );
  await app.server.untilLive('eu');
});
afterEach(() => app.closePages());
afterAll(async () => {
  await Promise.all([app?.stop(), kubelets?.stop()]);
  await plane?.stop();
});

test('a pasted taint that evicts is approved on a phone, confirmed by typing, applied and reverted', async () => {
  const page = await app.open(links.plans({ tab: 'rules' }));
  await button(page, 'Add a rule').click();
  await page.getByRole('dialog').getByLabel('Name').fill('Evictions');
  await page.getByLabel('More evictions than').fill('0');
  await button(page, 'Save').click();
  await page.getByRole('cell', { name: 'Evictions' }).waitFor();
  await expectAccessible(page);

  await page.getByRole('link', { name: 'Edit taints' }).click();
  await page.getByLabel('Paste a kubectl line').fill('kubectl taint nodes -l pool=batch wipe=disk:NoExecute');
  await page.keyboard.press('Enter');
  await panel(page, 'Preview')
    .getByText(/^1 workload will be down/)
    .waitFor();
  await button(panel(page, 'Workloads'), '1 pod').click();
  await page.getByText(/^scratch.*At once.*Never comes back/).waitFor();
  await expectAccessible(page);
  await review(page, 'Wipe the batch disks');
  await untilStatus(page, 'Awaiting approval');
  expect(await button(page, 'Approve').getAttribute('aria-description')).toContain(
    'Nobody approves their own plan',
  );

  const second = await app.open(links.plans({ tab: 'inbox' }), { user: approver, ...phone });
  await second.getByRole('tab', { name: /1 plan awaits your approval/ }).waitFor();
  await expectAccessible(second);
  await second.getByRole('link', { name: 'Wipe the batch disks' }).click();
  await button(second, 'Approve').waitFor();
  expect(await second.getByRole('group', { name: 'What the plan changes' }).textContent()).toMatch(
    /^On 1 node.*Addedwipe=disk:NoExecute$/,
  );
  await expectAccessible(second);
  await screenshot(second, 'plan-approval-on-a-phone');
  await button(second, 'Approve').click();
  await button(second.getByRole('dialog'), 'Approve').click();
  await untilFocusOn(second, 'Wipe the batch disks');

  await page.getByText('Approved by second-person').waitFor();
  await button(page, 'Apply').click();
  expect(await button(page.getByRole('dialog'), 'Apply').isDisabled()).toBe(true);
  expect(await taintsOf(plane, 'batch-1')).toEqual([]);
  await page.getByLabel('Type evict 1 to confirm').fill('evict 1');
  await page.keyboard.press('Enter');
  await untilStatus(page, 'Applied');
  await untilFocusOn(page, 'Wipe the batch disks');
  const applied = page.url();
  expect(await taintsOf(plane, 'batch-1')).toEqual(['wipe=disk:NoExecute']);
  await page.getByRole('row', { name: /shop\/scratch.*At once.*Deleted after/ }).waitFor();
  await panel(page, 'Workloads').getByText('Not replaced').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'plan-applied');

  await button(page, 'Revert').click();
  await page.getByText('Nothing will create shop/scratch again.').waitFor();
  await button(page, 'Apply').click();
  await untilStatus(page, 'Applied');
  expect(await taintsOf(plane, 'batch-1')).toEqual([]);
  await untilFocusOn(page, 'Revert: Wipe the batch disks');
  await page.goto(applied);
  await untilStatus(page, 'Reverted');
  expect(await button(page, 'Revert').count()).toBe(0);
  await screenshot(page, 'plan-reverted');

  await page.goto(links.plans({ tab: 'rules' }));
  await button(page, 'Add a rule').click();
  await page.getByRole('dialog').getByLabel('Name').fill('Evictions');
  await button(page, 'Save').click();
  await page.getByText('There is already an approval rule named “Evictions”.').waitFor();
  await page.keyboard.press('Escape');
  await untilFocusOn(page, 'Add a rule');
  await button(page, 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await page.getByText('No plan needs a second person').waitFor();
});

test('an approver finds a plan on the Fleet page and rejects it; an admin breaks glass', async () => {
  const rule = await app.server.call('POST', '/approval-rules', {
    name: 'Soft',
    effects: ['PreferNoSchedule'],
  });
  await planOn('general-1', 'soft:PreferNoSchedule');
  const second = await app.open(links.fleet(), { user: approver });
  await panel(second, 'Needs attention').getByRole('link', { name: 'Work on general-1' }).click();
  await button(second, 'Reject').click();
  await second.getByLabel('Comment (optional)').fill('Not today');
  await button(second.getByRole('dialog'), 'Reject').click();
  await untilStatus(second, 'Cancelled');
  await second.getByRole('main').getByText('Not today').waitFor();

  const page = await app.open(links.plan((await planOn('general-1', 'soft:PreferNoSchedule')).id));
  await button(page, 'Break glass').click();
  await page.getByRole('dialog').getByLabel('Reason').fill('An outage');
  await button(page.getByRole('dialog'), 'Break glass').click();
  await untilStatus(page, 'Ready to apply');
  await page.getByText('platform-admin broke glass').waitFor();
  await app.server.call('DELETE', `/approval-rules/${rule.id}`);
});

test('tolerations are typed with the matrix following, reordered, applied and reverted', async () => {
  const page = await app.open(links.newTolerationPlan());
  await page.getByLabel('Name, or namespace/name').fill('shop/web');
  await page.getByRole('link', { name: 'shop/web' }).click();
  const gpuRow = page.getByRole('row', { name: /gpu=yes/ });
  await gpuRow.filter({ hasText: /Blocked.*Same/ }).waitFor();

  await button(page, 'Add a toleration').click();
  const first = page.getByRole('group', { name: 'Toleration 1' });
  await first.getByLabel('Key').fill('gpu');
  await first.getByLabel('Value').fill('yes');
  await gpuRow.filter({ hasText: /Blocked.*Fits/ }).waitFor();
  await button(first, 'Move down').click();
  await panel(page, 'The patch as YAML')
    .getByText(/not-ready[^]*value: "yes"/)
    .waitFor();
  await page.getByText('It has no replicas, so nothing restarts.').waitFor();
  await expectAccessible(page);
  await screenshot(page, 'toleration-editor');

  await review(page, 'Let the shop use GPUs');
  await page.goBack();
  expect(await page.getByRole('group', { name: 'Toleration 2' }).getByLabel('Value').inputValue()).toBe(
    'yes',
  );
  await page.goForward();
  await button(page, 'Apply').click();
  await untilStatus(page, 'Applied');
  expect(await tolerationsOf('web')).toEqual([
    notReady,
    { key: 'gpu', operator: 'Equal', value: 'yes', effect: 'NoSchedule' },
  ]);

  await button(page, 'Revert').click();
  await button(page, 'Apply').click();
  await untilStatus(page, 'Applied');
  expect(await tolerationsOf('web')).toEqual([notReady]);
});

test('a plan whose harm has grown shows the difference, and one click previews it again', async () => {
  const page = await app.open(links.plan((await planOn('late-1', 'wipe:NoExecute')).id));
  await plane.create(pod('newcomer', { namespace: 'shop', nodeName: 'late-1' }));
  await button(page, 'Apply').click();
  await untilStatus(page, 'Stale');
  await panel(page, 'What has grown since the preview')
    .getByText('shop/newcomer Would now lose a pod.')
    .waitFor();
  await expectAccessible(page);
  await button(page, 'Fresh preview').click();
  await panel(page, 'Workloads').getByText('shop/newcomer').waitFor();
  expect(await taintsOf(plane, 'late-1')).toEqual([]);
});

test('a drain shows the pod that it waits on, and keeps only its fence when cancelled', async () => {
  await untilBudgetCounts();
  const { id } = await planOn('held-1', 'repair:NoExecute', { strategy: 'drain' });
  await app.server.call('POST', `/plans/${id}/apply`);
  const page = await app.open(links.plan(id));
  await panel(page, 'The drain in eu waits on 1 pod')
    .getByText(/shop\/db-/)
    .waitFor();
  await expectAccessible(page);
  await screenshot(page, 'plan-draining');
  await button(page, 'Cancel the plan').click();
  await button(page, 'Revert').waitFor();
  expect(await taintsOf(plane, 'held-1')).toEqual(['repair:NoSchedule']);
});

test('the form starts from a drain where a budget would break, and keeps to what is then chosen', async () => {
  await untilBudgetCounts();
  const page = await app.open(links.newPlan());
  await paste(page, 'kubectl taint nodes held-1 other:NoExecute');
  await page.getByText(/^Chosen for you/).waitFor();
  expect(await page.getByRole('radio', { name: 'Drain them first' }).isChecked()).toBe(true);
  await expectAccessible(page);
  await screenshot(page, 'form-drain-chosen');
  await review(page, 'Drained');
  await page.getByText('Drain through the Eviction API').waitFor();

  await page.goBack();
  await page.getByText(/^Chosen for you/).waitFor();
  await page.getByRole('radio', { name: 'Delete them' }).check();
  await panel(page, 'Preview')
    .getByText(/1 disruption budget will break/)
    .waitFor();
  await page.getByLabel('Evict at most').fill('5');
  await review(page, 'Deleted');
  await page.getByText('Direct · at most 5 evictions').waitFor();
  await button(page, 'Apply').click();
  await page.getByLabel('Type evict 5 to confirm').fill('evict 1');
  expect(await button(page.getByRole('dialog'), 'Apply').isDisabled()).toBe(true);
  await screenshot(page, 'plan-max-evictions');

  const chinese = await app.open(links.newPlan(), { locale: 'zh-CN' });
  await paste(chinese, 'kubectl taint nodes held-1 other:NoExecute');
  await chinese.getByText(/^已自动选择/).waitFor();
  await screenshot(chinese, 'form-drain-chosen-zh');
});

test('dedicating a pool drains where a budget would break', async () => {
  await untilBudgetCounts();
  const page = await app.open(links.dedicate());
  await page.getByPlaceholder('Choose clusters').first().click();
  await page.getByRole('option', { name: 'eu', exact: true }).click();
  await page.keyboard.press('Escape');
  await page.getByPlaceholder('pool=gpu').fill('pool=held');
  await page.getByPlaceholder('dedicated=ml:NoSchedule').fill('team=db:NoExecute');
  await page.getByRole('textbox', { name: /^Name/ }).fill('held');
  await page.getByRole('textbox', { name: /^Reason/ }).fill('For the database');
  await screenshot(page, 'dedicate-no-execute');
  await page.keyboard.press('Enter');
  await page.waitForURL(/\/plan\?id=/);
  expect(await app.server.call('GET', `/plans/${new URL(page.url()).searchParams.get('id')}`)).toMatchObject({
    strategy: 'drain',
  });
});

test('the form offers a pool’s command only for a lasting edit, and says what it evicts', async () => {
  await plane.create(node('cloud-1', { labels: { 'eks.amazonaws.com/nodegroup': 'cloud' } }));
  await plane.create(pod('guest', { namespace: 'shop', nodeName: 'cloud-1' }));
  const page = await app.open(links.newPlan());
  await paste(page, 'kubectl taint nodes cloud-1 a:NoExecute');
  const command = panel(page, 'Make it last');
  await command.getByText(/Run now, it evicts 1 pod/).waitFor();
  await screenshot(page, 'form-pool-command');
  await page.getByLabel('Undo it by itself').selectOption('In 2 hours');
  await command.waitFor({ state: 'detached' });
  await panel(page, 'Workloads').getByText('shop/guest').waitFor();
  // Its label would otherwise name the pools in the tests that follow.
  await plane.remove('/api/v1/nodes/cloud-1');
});

test('a toleration that restarts the only replica is shown as a brief outage', async () => {
  const spec = { strategy: { type: 'Recreate' } };
  const solo = await plane.create(
    deployment('solo', { namespace: 'shop', nodeSelector: { pool: 'general' }, spec }),
  );
  await eventually(async () => (await plane.get(pathOf(solo))).status.readyReplicas === 1);
  const add = [{ key: 'spot', operator: 'Exists' }];
  const { id } = await app.server.call('POST', '/plans', {
    reason: 'Allow spot nodes',
    tolerations: [{ clusters: ['eu'], kind: 'Deployment', namespace: 'shop', name: 'solo', add }],
  });
  const page = await app.open(links.plan(id));
  await page.getByText('1 workload will be down briefly.').waitFor();
  await screenshot(page, 'plan-rollout-outage');
  const chinese = await app.open(links.plan(id), { locale: 'zh-CN' });
  await chinese.getByText(/先停止旧 Pod/).waitFor();
  await screenshot(chinese, 'plan-rollout-outage-zh');
});

test('the form names a bad or controller-owned key, and offers to extend an expiry that is in the way', async () => {
  const window = await planOn('window-1', 'maintenance:NoSchedule', { expiresAt: '2099-01-01T00:00:00Z' });
  await app.server.call('POST', `/plans/${window.id}/apply`);
  const page = await app.open(links.newPlan());
  await page.getByRole('combobox', { name: 'Pool', exact: true }).fill('window');
  const key = page.getByRole('combobox', { name: 'Key' });
  await key.fill('two words');
  await page.locator('[aria-invalid=true]').waitFor();
  await key.fill('node.kubernetes.io/not-ready');
  await page
    .getByRole('alert')
    .getByText(/^Set by/)
    .waitFor();
  await key.fill('maintenance');
  await key.blur();
  await button(page, 'Extend that plan').click();
  await button(page.getByRole('dialog'), 'Extend').click();
  await eventually(async () =>
    expect((await app.server.call('GET', `/plans/${window.id}`)).expiresAt).toBe('2099-01-01T01:00:00.000Z'),
  );
});

test('an expiry chosen in the form reaches the plan', async () => {
  const page = await app.open(links.newPlan(), { timezoneId: 'Asia/Shanghai' });
  await page.getByLabel('Paste a kubectl line').fill('kubectl taint nodes gpu-1 firmware:NoSchedule');
  await page.keyboard.press('Enter');
  await page.getByLabel('Undo it by itself').selectOption('At a time');
  await page.getByLabel('Undo it at').fill('2099-01-01T08:30:15');
  await review(page, 'New firmware');
  const plan = await app.server.call('GET', `/plans/${new URL(page.url()).searchParams.get('id')}`);
  expect(plan.expiresAt).toBe('2099-01-01T00:30:15.000Z');
});

test('an expiry that waits for a person leads its plan’s page, and opens from there', async () => {
  await plane.create(node('opened-1', { taints: ['closed:NoExecute'] }));
  const { id } = await planOn('opened-1', 'closed-', { expiresAt: '2099-01-01T00:00:00Z' });
  await app.server.call('POST', `/plans/${id}/apply`);
  const page = await app.open(links.plan(id));
  await untilStatus(page, 'Applied');
  await plane.create(pod('on-opened-node', { namespace: 'shop', nodeName: 'opened-1' }));
  await eventually(() =>
    app.server.call('POST', `/plans/${id}/extend`, { expiresAt: new Date(Date.now() + 1000) }),
  );

  const notice = page.getByText('The expiry waits for a person');
  const gist = page.getByRole('group', { name: 'What the plan changes' });
  expect((await notice.boundingBox()).y).toBeLessThan((await gist.boundingBox()).y);
  await expectAccessible(page);
  await screenshot(page, 'plan-late-expiry');
  await page.getByRole('link', { name: 'Open the expiry' }).click();
  await untilStatus(page, 'Awaiting approval');
  await page.getByRole('link', { name: 'Open the expired plan' }).waitFor();
  await screenshot(page, 'plan-waiting-expiry');
});

test('a refused paste holds the form back, and the next replaces it and keeps the cluster selector', async () => {
  await app.server.call('PATCH', '/clusters/eu', { labels: { env: 'prod' } });
  const page = await app.open(links.newPlan());
  await button(page, 'Choose clusters by label').click();
  await page.getByLabel('Cluster selector').fill('env=prod');
  await pasteFromClipboard(page, 'kubectl taint nodes gpu-1 first:NoSchedule');
  await panel(page, 'Changes').getByText('gpu-1').waitFor();
  await pasteFromClipboard(page, 'kubectl taint nodes late-1 second:NoSuchEffect');
  await page.getByText('The kubectl line is not in the form.').waitFor();
  expect(await button(page, 'Review the plan').getAttribute('aria-disabled')).toBe('true');
  await screenshot(page, 'form-refused-paste');
  await pasteFromClipboard(page, 'kubectl taint nodes general-1 third:NoSchedule');
  expect(await page.getByLabel('Cluster selector').inputValue()).toBe('env=prod');
  await review(page, 'Pasted');
  expect(await app.server.call('GET', `/plans/${new URL(page.url()).searchParams.get('id')}`)).toMatchObject({
    changes: ['third:NoSchedule'],
    steps: [{ subject: { name: 'general-1' } }],
  });
});

test('a plan turns expired on an open page, and is ready again once extended', async () => {
  const { id } = await planOn('general-1', 'late:NoSchedule', { expiresAt: '2099-01-01T00:00:00Z' });
  const page = await app.open(links.plan(id));
  await untilStatus(page, 'Ready to apply');
  await eventually(() =>
    app.server.call('POST', `/plans/${id}/extend`, { expiresAt: new Date(Date.now() + 3000) }),
  );
  await untilStatus(page, 'Expired');
  expect(await button(page, 'Apply').getAttribute('aria-description')).toContain('has passed');
  await screenshot(page, 'plan-expired');
  const chinese = await app.open(links.plan(id), { locale: 'zh-CN', colorScheme: 'dark', ...phone });
  await chinese.getByText(/到期，无法再应用/).waitFor();
  await expectAccessible(chinese);
  await screenshot(chinese, 'plan-expired-zh');
  const list = await app.open(links.plans());
  await list.getByRole('row', { name: /late:NoSchedule.*Expired/ }).waitFor();
  await screenshot(list, 'plans-states');
  await button(page, 'Extend').click();
  await button(page.getByRole('dialog'), 'Extend').click();
  await untilStatus(page, 'Ready to apply');
});

test('a Job that cannot be edited gets the lines for its manifest in place of a button', async () => {
  await plane.create(job('train', { namespace: 'shop', nodeSelector: { pool: 'gpu' } }));
  const train = { kind: 'Job', namespace: 'shop', name: 'train' };
  await eventually(() => app.server.call('GET', '/clusters/eu/workload?kind=Job&namespace=shop&name=train'));
  const page = await app.open(links.workload('eu', train));
  await page
    .getByText(/Create the Job again/)
    .first()
    .waitFor();
  await screenshot(page, 'workload-job');
  await eventually(async () => expect(await page.locator('a[href^="/plans/tolerations"]').count()).toBe(0));
  await page.goto(links.editTolerations('eu', train, [{ key: 'gpu', operator: 'Exists' }]));
  await page.getByText(/Create the Job again. Add this to the pod spec/).waitFor();
  await page.getByText(/- key: gpu/).waitFor();
  await expectAccessible(page);
  await screenshot(page, 'editor-job');
  const chinese = await app.open(page.url(), { locale: 'zh-CN', colorScheme: 'dark', ...phone });
  await chinese.getByText(/请重新创建该 Job/).waitFor();
  await expectAccessible(chinese);
  await screenshot(chinese, 'editor-job-zh');
});

test('the editor says that a credential is read-only, and refused steps do not count as done', async () => {
  await plane.kubectl('create', 'clusterrole', 'look', '--verb=get,list,watch', '--resource=nodes');
  await plane.kubectl('create', 'clusterrolebinding', 'look', '--clusterrole=look', '--user=limited');
  await app.server.call('POST', '/clusters', {
    name: 'watched',
    kubeconfig: plane.kubeconfigFor({ token: limitedToken }),
  });
  await app.server.untilLive('watched');
  const page = await app.open(links.newPlan());
  await paste(page, 'kubectl taint nodes gpu-1 late-1 a:NoSchedule --context watched');
  await page.getByText('Read-only credential').waitFor();
  await page.getByText(/credential for watched is read-only for Nodes/).waitFor();
  await screenshot(page, 'form-read-only');
  await paste(page, 'kubectl taint nodes gpu-1 late-1 a:NoSchedule --context eu');
  await page.getByText('No harm').first().waitFor();
  expect(await page.getByText('Read-only credential').count()).toBe(0);
  await paste(page, 'kubectl taint nodes gpu-1 late-1 a:NoSchedule --context watched');
  await review(page, 'Refused');
  await button(page, 'Apply').click();
  await untilStatus(page, 'Failed');
  await page.getByText('0 of 2 done').waitFor();
  await screenshot(page, 'plan-failed');
});
