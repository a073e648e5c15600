import { setTimeout as sleep } from 'node:timers/promises';
import {
  ApiError,
  getPlan,
  getPlanSummary,
  type ApiClient,
  type Plan,
  type PlanSummary,
} from '@taintdeck/contract';
import pRetry from 'p-retry';
import { printNotes } from '../client/output';
import type { Line } from '../terminal/terminal';
import { drainLines, progressOf } from './plan-lines';

const pollMs = 250;
/** A plan outlasts a restart of the server, and so does the command that follows it. */
const acrossRestarts = {
  retries: Infinity,
  maxRetryTime: 120_000,
  minTimeout: pollMs,
  factor: 1,
  shouldRetry: ({ error }: { error: Error }) =>
    error instanceof ApiError && (error.status === 0 || error.status >= 500),
};

async function progressLines(api: ApiClient, summary: PlanSummary): Promise<Line[]> {
  const { id, wave, waveCount, nextWaveAt, strategy } = summary;
  const parts = [
    waveCount > 1 && `wave ${wave + 1} of ${waveCount}`,
    progressOf(summary),
    nextWaveAt !== null && `next wave at ${nextWaveAt}`,
  ];
  const waits = strategy === 'drain' ? drainLines(await api.call(getPlan, { params: { id } })) : [];
  return [`Applying: ${parts.filter(Boolean).join('; ')}`, ...waits];
}

/** Prints each step forward until the plan has stopped. */
export async function follow(api: ApiClient, id: string): Promise<Plan> {
  let printed = '';
  async function poll(): Promise<Plan | null> {
    const summary = await api.call(getPlanSummary, { params: { id } });
    if (summary.status !== 'applying') return api.call(getPlan, { params: { id } });
    const lines = await progressLines(api, summary);
    if (JSON.stringify(lines) !== printed) await printNotes(lines);
    printed = JSON.stringify(lines);
    return null;
  }
  for (;;) {
    const stopped = await pRetry(poll, acrossRestarts);
    if (stopped) return stopped;
    await sleep(pollMs);
  }
}
