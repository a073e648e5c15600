// The README's pictures, from the sample fleet on real control planes.
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, startTaintdeck } from '@taintdeck/lab';
import { sampleFleet } from '@taintdeck/manifests';
import { startSampleCluster } from '../demo/sample-cluster';

const fleet = sampleFleet(new Date());
const planes = await Promise.all(fleet.map((cluster) => startSampleCluster(cluster)));
const server = await startTaintdeck({ kubeconfigs: planes.map(({ kubeconfigPath }) => kubeconfigPath) });
await server.untilLive(...fleet.map(({ name }) => name));

const browser = await launchBrowser();
const context = await browser.newContext({
  baseURL: server.url,
  viewport: { width: 1440, height: 860 },
  locale: 'en-GB',
  timezoneId: 'UTC',
  reducedMotion: 'reduce',
});
const page = await context.newPage();

async function post(path: string, data?: object): Promise<{ id: string }> {
  const reply = await context.request.post(`/api/v1${path}`, { data, headers: { origin: server.url } });
  if (!reply.ok()) throw new Error(await reply.text());
  return (await reply.json()) as { id: string };
}

async function take(name: string, path: string, prepare?: () => Promise<void>): Promise<void> {
  await page.goto(path);
  await page.getByRole('heading', { level: 1 }).waitFor();
  await prepare?.();
  await sleep(2500);
  await page.screenshot({ path: `docs/screenshots/${name}.png` });
}

const token = new URLSearchParams(new URL(server.link).hash.slice(1)).get('token');
await post('/setup', { token, name: 'platform-admin', password: 'a password for pictures' });
const planFor = (reason: string, pool: string, spec: string): Promise<{ id: string }> =>
  post('/plans', { reason, taints: [{ clusters: ['prod-eu', 'prod-us'], pool, specs: [spec] }] });

await take('placement', '/placement?cluster=prod-eu', () =>
  page.getByRole('row').filter({ hasText: 'embedder' }).getByRole('gridcell').nth(3).click(),
);
const risky = await planFor('Kernel upgrade on the general pool', 'general', 'upgrade=kernel:NoExecute');
await take('plan', `/plan?id=${risky.id}`);

const rolling = await post('/plans', {
  reason: 'Kernel upgrade on the general pool',
  taints: [{ clusters: ['prod-eu'], pool: 'general', cordon: true }],
  strategy: 'evacuate',
  consent: { unownedPods: true, emptyDirData: true },
  rolling: { batch: 2, until: 'released' },
});
await post(`/plans/${rolling.id}/apply`);
await take('rolling', `/plan?id=${rolling.id}`, async () => {
  for (let released = 0; released < 5; released++) {
    await page
      .getByRole('button', { name: /^Release eu-/ })
      .first()
      .click({ timeout: 120_000 });
    await sleep(3000);
  }
});
await post(`/plans/${rolling.id}/cancel`);
await page.getByText('Cancelled', { exact: true }).first().waitFor({ timeout: 120_000 });

const safe = await planFor('Keep new pods off the general pool', 'general', 'upgrade=kernel:NoSchedule');
await post(`/plans/${safe.id}/apply`);
await sleep(15_000);
await planes[0]?.kubectl('taint', 'nodes', '-l', 'eks.amazonaws.com/nodegroup=spot', 'reclaim=now:NoExecute');
await sleep(15_000);
await take('history', '/history');

await browser.close();
await server.stop();
process.exit(0);
