// The pictures of the READMEs and the tutorial, from the sample fleet.
import { launchBrowser, startTaintdeck } from '@taintdeck/lab';

interface Picture {
  readonly locale?: string;
  readonly height?: number;
  readonly prepare?: (page: Awaited<ReturnType<typeof browser.newPage>>) => Promise<void>;
}

const [server, browser] = await Promise.all([startTaintdeck(), launchBrowser()]);
const admin = { name: 'platform-admin', password: 'a password for pictures' };
const token = new URLSearchParams(new URL(server.link).hash.slice(1)).get('token');
await server.call('POST', '/setup', { token, ...admin }, { token: null });
await server.call('POST', '/sample-fleet');

async function take(
  name: string,
  path: string,
  { locale = 'en-GB', height = 860, prepare }: Picture = {},
): Promise<void> {
  const page = await browser.newPage({
    baseURL: server.url,
    viewport: { width: 1440, height },
    locale,
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
  });
  await page.request.post('/api/v1/session', { data: admin, headers: { origin: server.url } });
  await page.goto(path);
  await page.getByRole('heading', { level: 1 }).waitFor();
  await prepare?.(page);
  // Panels go on to ask for their own data once the page has its first answer.
  await page.waitForTimeout(3000);
  await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
  await page.screenshot({ path: `docs/screenshots/${name}.png` });
  await page.close();
}

try {
  const { items } = (await server.call('GET', '/plans?status=awaiting_approval')) as {
    items: [{ id: string }];
  };
  await take('plan', `/plan?id=${items[0].id}`, { height: 1000 });
  await take('plan.zh-CN', `/plan?id=${items[0].id}`, { height: 1000, locale: 'zh-CN' });
  await take('placement', '/placement?cluster=sample-prod-eu', {
    prepare: (page) =>
      page.getByRole('row').filter({ hasText: 'embedder' }).getByRole('gridcell').nth(3).click(),
  });
  await take('history', '/history?cluster=sample-prod-eu&key=driver-upgrade', {
    prepare: (page) => page.getByRole('button', { name: 'On each' }).click(),
  });
  await take('fleet', '/', { height: 640 });
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
