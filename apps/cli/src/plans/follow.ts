import { setTimeout as sleep } from 'node:timers/promises';
import {
  ApiError,
  getPlan,
  getPlanSummary,
  type ApiClient,
  type Plan,
  type PlanSummary,
} from '@taintdeck/contract';
import { printNotes } from '../client/output';
import type { Line } from '../terminal/terminal';
import { drainLines, progressOf } from './plan-lines';

const pollMs = 250;
const patienceMs = 120_000;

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

/** Prints each step forward until the plan has stopped. A plan outlasts a restart of the server, and so does this. */
export async function follow(api: ApiClient, id: string): Promise<Plan> {
  let printed = '';
  for (let answeredAt = Date.now(); ;) {
    try {
      const summary = await api.call(getPlanSummary, { params: { id } });
      if (summary.status !== 'applying') return await api.call(getPlan, { params: { id } });
      const lines = await progressLines(api, summary);
      if (JSON.stringify(lines) !== printed) await printNotes(lines);
      printed = JSON.stringify(lines);
      answeredAt = Date.now();
    } catch (error) {
      const passing = error instanceof ApiError && (error.status === 0 || error.status >= 500);
      if (!passing || Date.now() - answeredAt > patienceMs) throw error;
    }
    await sleep(pollMs);
  }
}
