import type { Browser } from 'playwright-core';
import { findPrograms } from './programs';

export async function launchBrowser(): Promise<Browser> {
  // Loaded on demand: it costs every test file that imports the lab about a second.
  const { chromium } = await import('playwright-core');
  return chromium.launch({
    executablePath: (await findPrograms('chromium')).chromium,
    timeout: 170_000,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-gpu',
      '--disable-quic',
      '--disable-sync',
      '--no-first-run',
    ],
  });
}
