import { fileURLToPath } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import {
  launchBrowser,
  startPostgres,
  startTaintdeck,
  type Taintdeck,
  type TaintdeckOptions,
} from '@taintdeck/lab';
import type { BrowserContextOptions, Page } from 'playwright-core';

export const admin = { name: 'platform-admin', password: 'a long enough password' };
export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true };

export interface VisitOptions extends BrowserContextOptions {
  /** The first admin unless given; null stays signed out. */
  readonly user?: typeof admin | null;
}

export interface WebApp {
  readonly server: Taintdeck;
  /** A page in a browser profile of its own, at `path`. `page.goto` takes paths too. */
  open(path: string, options?: VisitOptions): Promise<Page>;
  /** For `afterEach`: closes the pages, and fails if one threw, lacked a message or broke the CSP. */
  closePages(): Promise<void>;
  stop(): Promise<void>;
}

interface WebAppOptions extends TaintdeckOptions {
  readonly sampleFleet?: boolean;
  /** False leaves the printed link unused. */
  readonly firstAdmin?: boolean;
}

/** The built server on a new Postgres, and a browser. */
export async function startWebApp({
  sampleFleet = false,
  firstAdmin = true,
  ...options
}: WebAppOptions = {}): Promise<WebApp> {
  const [postgres, browser] = await Promise.all([startPostgres(), launchBrowser()]);
  const server = await startTaintdeck({ databaseUrl: await postgres.createDatabase(), ...options });
  if (firstAdmin) {
    const token = new URLSearchParams(new URL(server.link).hash.slice(1)).get('token');
    await server.call(
      'POST',
      '/setup',
      { token, ...admin },
      { token: null, headers: { origin: server.url } },
    );
  }
  if (sampleFleet) await server.call('POST', '/sample-fleet');
  const faults: string[] = [];

  return {
    server,
    async open(path, { user = admin, ...profile } = {}) {
      const context = await browser.newContext({
        baseURL: server.url,
        viewport: { width: 1280, height: 800 },
        locale: 'en-GB',
        timezoneId: 'UTC',
        reducedMotion: 'reduce',
        ...profile,
      });
      context.setDefaultTimeout(60_000);
      context.on('weberror', (fault) => faults.push(fault.error().stack ?? fault.error().message));
      // Chromium also logs every 4xx reply, and pages are meant to meet those.
      context.on('console', (line) => {
        if (line.type() === 'error' && !line.text().startsWith('Failed to load resource'))
          faults.push(line.text());
      });
      await context.addInitScript(
        `addEventListener('securitypolicyviolation', (e) => console.error('CSP', e.violatedDirective, e.blockedURI, e.sourceFile))`,
      );
      if (user) {
        const reply = await context.request.post('/api/v1/session', {
          data: user,
          headers: { origin: server.url },
        });
        if (!reply.ok()) throw new Error(`${user.name} could not sign in: ${await reply.text()}`);
      }
      const page = await context.newPage();
      await page.goto(path);
      return page;
    },
    async closePages() {
      const seen = faults.splice(0);
      await Promise.all(browser.contexts().map((context) => context.close()));
      faults.length = 0;
      expect(seen).toEqual([]);
    },
    async stop() {
      await browser.close();
      await server.stop();
      await postgres.dispose();
    },
  };
}

async function untilSettled(page: Page) {
  // Given as text, a condition is evaluated anew at each poll, which the page's security policy refuses.
  await page.waitForFunction(
    () => document.querySelector('h1') && !document.querySelector('[aria-busy=true]'),
  );
  await page.evaluate('document.fonts.ready');
  await page.waitForFunction(() =>
    document
      .getAnimations()
      .every((one) => one.playState !== 'running' || one.effect.getTiming().iterations === Infinity),
  );
}

/** No serious or critical axe finding, and nothing that makes the whole page scroll sideways. */
export async function expectAccessible(page: Page) {
  await untilSettled(page);
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const findings = violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`),
    );
  expect(findings).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth - innerWidth')).toBeLessThanOrEqual(0);
}

export async function screenshot(page: Page, name: string) {
  await untilSettled(page);
  const path = fileURLToPath(new URL(`../../../test-results/${name}.png`, import.meta.url));
  await page.screenshot({ path, fullPage: true, animations: 'disabled' });
}
