import { deployment, eventually, node, pod } from '@taintdeck/lab';
import { expectAccessible, phone, screenshot, startWebApp, type WebApp } from '../browser.test-kit';

let app: WebApp;

const region = (page, name) => page.getByRole('region', { name, exact: true });
const shows = (place, text) =>
  eventually(async () => expect((await place.innerText()).replace(/\s+/g, ' ')).toMatch(text));

/** A webhook has given the pod a toleration, and a selector that leaves it one node. */
function upload(taints) {
  const { spec } = pod('web-1', {
    nodeSelector: { disk: 'fast' },
    tolerations: [{ key: 'mesh', operator: 'Exists' }],
  });
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web', uid: 'web', controller: true },
  ];
  const stored = (name) => ({
    name,
    namespace: 'default',
    uid: name,
    resourceVersion: '1',
    creationTimestamp: '2026-01-01T00:00:00Z',
  });
  const items = [
    node('fast', { labels: { pool: 'fast', disk: 'fast' }, taints }),
    node('slow', { labels: { pool: 'slow' } }),
    { ...deployment('web'), kind: 'ReplicaSet', metadata: stored('web') },
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...stored('web-1'), labels: { app: 'web' }, ownerReferences },
      spec,
      status: { phase: 'Pending' },
    },
    deployment('serverless', { podSpec: { schedulerName: 'fargate-scheduler' } }),
  ];
  return app.server.call(
    'PUT',
    '/clusters/own/snapshot',
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
}

beforeAll(async () => {
  app = await startWebApp({ sampleFleet: true });
  await upload([]);
  await upload(['repair:NoSchedule']);
});
afterEach(() => app.closePages());
afterAll(() => app.stop());

it('leads from a Pending pod to the change that closed its node, and shows what admission adds', async () => {
  const page = await app.open('/workload?in=own&kind=ReplicaSet&name=web');
  const why = region(page, 'Why is this pod Pending?');
  await shows(why, /repair ?:NoSchedule was put on fast\./);
  await shows(region(page, 'What admission adds'), /Tolerations mesh.*Node selector disk=fast/);
  await expectAccessible(page);
  await screenshot(page, 'why-pending');
  await why.getByRole('link', { name: 'Open the change' }).click();
  await page.waitForURL(/\/change\?/);
  await shows(page.getByRole('main'), /fast.*repair/);
});

it("gives the filter, the scheduler's message and a fix in Chinese, on a phone", async () => {
  const path = '/workload?in=sample-prod-eu&kind=Deployment&namespace=data&name=indexer';
  const page = await app.open(path, { ...phone, locale: 'zh-CN', colorScheme: 'dark' });
  await shows(
    region(page, '这个 Pod 为何处于 Pending 状态？'),
    /batch 4 个节点.*80Gi.*NodeResourcesFit.*4 Insufficient memory.*如何修复/,
  );
  await expectAccessible(page);
  await screenshot(page, 'why-pending-phone');
});

it('marks in the matrix what cannot go there now, what a new node could take, and what is not judged', async () => {
  const page = await app.open('/placement?in=sample-prod-eu');
  const rowOf = (text) => page.getByRole('row').filter({ hasText: text });
  await rowOf('indexer').getByText('no room').click();
  await shows(region(page, 'Details'), /Not now.*Less than the requested 80Gi of memory is free/);
  await expectAccessible(page);

  await page.goto('/placement?in=sample-prod-eu&pool=burst');
  await rowOf('transcoder').getByText('new node').click();
  await shows(region(page, 'Details'), 'This pool has no node, but a new node could take it.');

  await page.goto('/placement?in=own');
  await shows(rowOf('serverless'), 'Not judged');
});
