import type { ControlPlane } from '@taintdeck/lab';
import { formatTaint } from '@taintdeck/scheduling';
import type { Locator, Page } from 'playwright-core';

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const panel = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

export const untilStatus = (page: Page, status: string) =>
  page.getByRole('status', { name: 'Status of the plan' }).getByText(status, { exact: true }).waitFor();

/** From an editor to the page of its plan. */
export async function review(page: Page, reason: string) {
  await page.getByLabel('Reason').fill(reason);
  await button(page, 'Review the plan').click();
  await page.getByRole('heading', { name: reason }).waitFor();
}

export async function taintsOf(plane: ControlPlane, name: string) {
  return ((await plane.get(`/api/v1/nodes/${name}`)).spec.taints ?? []).map(formatTaint);
}
