import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '@taintdeck/lab';
import type { Browser, Page } from 'playwright-core';
import { bareWatch } from './baselines';
import type { Bench, Figures } from './bench-context';
import { nodeName } from './fleet-objects';
import { median, percentile, repeat } from './timing';
import { viewerCookie } from './viewer';

export async function measureBrowser(bench: Bench): Promise<Figures> {
  const { url } = bench.server;
  const browser = await launchBrowser();
  try {
    const context = await browser.newContext({ baseURL: url, viewport: { width: 1440, height: 900 } });
    const [name = '', value = ''] = (await viewerCookie(bench.server)).split('=');
    await context.addCookies([{ name, value, url }]);
    const page = await context.newPage();
    const live = await measureLiveUpdate(bench, page);
    await page.close();
    return { ...live, ...(await measureScrolling(browser, await context.newPage())) };
  } finally {
    await browser.close();
  }
}

/** From the bare watch's event until the History page holds the new taint. */
async function measureLiveUpdate({ plane }: Bench, page: Page): Promise<Figures> {
  const path = `/api/v1/nodes/${nodeName(1)}`;
  let watchedAt = 0;
  const stopWatch = await bareWatch(plane, nodeName(1), () => (watchedAt = Date.now()));
  await page.goto('/history');
  await sleep(3000);
  const delays = await repeat(40, async (round) => {
    const value = `round-${round}-of-${Date.now()}`;
    await page.evaluate(`void (window.shown = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('The page never showed the change.')), 30000);
      const observer = new MutationObserver(() => {
        if (document.body.textContent.includes('${value}')) resolve(Date.now(), observer.disconnect());
      });
      observer.observe(document.body, { childList: true, subtree: true, characterData: true });
    }))`);
    await plane.patch(path, {
      spec: { taints: [{ key: `live-${round}`, value, effect: 'PreferNoSchedule' }] },
    });
    const delay = (await page.evaluate<number>('window.shown')) - watchedAt;
    await sleep(1200);
    return delay;
  });
  stopWatch();
  await plane.patch(path, { spec: { taints: null } });
  return { liveUpdateMs: percentile(delays, 0.95) };
}

/** Scrolls the placement matrix for 600 frames, a row or two a frame, three times from the top. */
async function measureScrolling(browser: Browser, page: Page): Promise<Figures> {
  await page.goto('/placement?cluster=bench');
  await page.getByRole('gridcell').first().waitFor();
  await sleep(1000);
  const fetchedKiB = await page.evaluate<number>(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.includes('/api/')).reduce((sum, entry) => sum + entry.decodedBodySize, 0) / 1024`);
  const scroll = (): Promise<number[]> =>
    page.evaluate<number[]>(`(async () => {
    let scroller = document.querySelector('[role=gridcell]');
    while (scroller.scrollHeight < scroller.clientHeight + 1000) scroller = scroller.parentElement;
    const frames = [];
    scroller.scrollTop = 0;
    await new Promise((resolve) => setTimeout(resolve, 1000));
    for (let last = await new Promise(requestAnimationFrame); frames.length < 600; ) {
      scroller.scrollTop += 40;
      const now = await new Promise(requestAnimationFrame);
      frames.push(now - last);
      last = now;
    }
    return frames;
  })()`);
  const rounds = await repeat(3, scroll);
  return {
    firstScreenKiB: fetchedKiB,
    frameMs: median(rounds.map((frames) => percentile(frames, 0.95))),
    frameMedianMs: median(rounds.flat()),
    tabMiB: await tabMemory(browser),
  };
}

/** The renderer's own pages, as Chromium's task manager counts them. Linux only. */
async function tabMemory(browser: Browser): Promise<number> {
  if (process.platform !== 'linux') return NaN;
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const sizes = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]) / 1024);
  return Math.max(...sizes);
}
