import { borrowControlPlane, node } from '@taintdeck/lab';
import { join, outcomeOf, password } from '@taintdeck/lab/people.test-kit';
import { expectAccessible, phone, screenshot, startWebApp } from './browser.test-kit';
import { links } from './navigation/links';
import { button, review, taintsOf, untilStatus } from './plans/plans.test-kit';

const member = { name: 'mei', password };
const approver = { name: 'omar', password };
const scope = { nodeSelector: 'team=ml', taintKeys: ['ml.example.com/*'] };
const taint = 'ml.example.com/training=llm:NoSchedule';
const nodes = ['ml-1', 'ml-2', 'shop-1'];
let app, plane;

beforeAll(async () => {
  plane = await borrowControlPlane({ name: 'eu', controllers: false });
  for (const name of nodes) await plane.create(node(name, { labels: { team: name.split('-')[0] } }));
  app = await startWebApp({ kubeconfigs: [plane.kubeconfigPath] });
  const { server } = app;
  // The member is an approver too, so only being its author keeps them from approving the plan.
  await server.call('PUT', '/groups/ml-team', { grants: [{ role: 'editor', ...scope }] });
  await server.call('PUT', '/groups/ml-leads', { grants: [{ role: 'approver', ...scope }] });
  await join(server, member.name, [], ['ml-team', 'ml-leads']);
  await join(server, approver.name, [], ['ml-leads']);
  await server.call('POST', '/approval-rules', { name: 'Two people', clusters: ['eu'] });
  await server.untilLive('eu');
});
afterEach(() => app.closePages());
afterAll(async () => {
  await app?.stop();
  await plane?.stop();
});

const allTaints = () => Promise.all(nodes.map((name) => taintsOf(plane, name)));

async function paste(page, line: string) {
  await page.getByLabel('Paste a kubectl line').fill(line);
  await page.keyboard.press('Enter');
}

/** What the server answers in this person's session, whatever the page has disabled. */
async function refusalOf(page, path: string, data = {}) {
  const reply = await page.request.post(`/api/v1${path}`, { data });
  return outcomeOf({ status: reply.status(), body: await reply.json() });
}

const planOn = (name: string, spec: string) => ({
  reason: 'Not ours',
  taints: [{ clusters: ['eu'], nodes: [name], specs: [spec] }],
});

test('a team changes only its own key on its own nodes, with its approver, and History names both', async () => {
  const page = await app.open(links.newPlan(), { user: member });
  await paste(page, 'kubectl taint nodes -l team=ml dedicated=ml:NoSchedule');
  await page
    .getByRole('alert')
    .getByText('covers the key dedicated in eu. They cover only ml.example.com/*.')
    .waitFor();
  expect(await refusalOf(page, '/plans', planOn('ml-1', 'dedicated=ml:NoSchedule'))).toBe(
    '403 grant_lacks_key',
  );
  await paste(page, `kubectl taint nodes shop-1 ${taint}`);
  await page
    .getByRole('alert')
    .getByText(/the node shop-1\. .* only nodes that match team=ml\./)
    .waitFor();
  await screenshot(page, 'team-other-node');
  await expectAccessible(page);
  expect(await refusalOf(page, '/plans', planOn('shop-1', taint))).toBe('403 grant_lacks_node');

  await paste(page, `kubectl taint nodes -l team=ml ${taint}`);
  await review(page, 'Reserve the nodes for training');
  await untilStatus(page, 'Awaiting approval');
  expect(await button(page, 'Approve').getAttribute('aria-description')).toContain(
    'Nobody approves their own plan',
  );
  const id = new URL(page.url()).searchParams.get('id');
  expect(await refusalOf(page, `/plans/${id}/approve`)).toBe('403 approval_of_own_plan');
  expect(await refusalOf(page, `/plans/${id}/apply`)).toBe('409 approval_required');

  const theirs = await app.open(links.fleet(), { user: approver, ...phone });
  await theirs.getByRole('link', { name: 'Reserve the nodes for training' }).tap();
  await theirs.getByText(taint).first().waitFor();
  await expectAccessible(theirs);
  await screenshot(theirs, 'team-phone-plan');
  await button(theirs, 'Approve').tap();
  await button(theirs.getByRole('dialog'), 'Approve').tap();
  await untilStatus(theirs, 'Ready to apply');
  expect(await button(theirs, 'Apply').getAttribute('aria-description')).toContain('editor');
  expect(await allTaints()).toEqual([[], [], []]);

  await page.getByText('Approved by omar').waitFor();
  await button(page, 'Apply').click();
  await untilStatus(page, 'Applied');
  expect(await allTaints()).toEqual([[taint], [taint], []]);

  await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'History' }).click();
  const entry = page
    .getByRole('main')
    .getByRole('listitem')
    .filter({ hasText: 'Reserve the nodes for training' });
  await entry.getByRole('link', { name: 'mei', exact: true }).waitFor();
  await entry.getByText('Approved by omar').waitFor();
  await screenshot(page, 'team-history');
});
