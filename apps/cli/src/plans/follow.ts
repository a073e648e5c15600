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
import { comingTime } from '../terminal/wording';
import { drainLines, progressOf } from './plan-lines';
import { RunLog } from './run-log';

const pollMs = 250;
/** For a plan that is scheduled or rolling, and so is followed for hours. */
const slowPollMs = 1000;
/** A server whose own node was taken out may neither answer nor hang up. */
const answerMs = 60_000;
const patienceMs = 600_000;

const isOutage = (error: unknown): boolean =>
  error instanceof ApiError
    ? error.status === 0 ||
      error.status >= 500 ||
      (error.status === 200 && error.reason.code === 'unexpected_reply')
    : error instanceof DOMException && error.name === 'TimeoutError';

/** A plan outlasts a restart of the server, and so does the command that follows it. */
async function acrossRestarts<Reply>(
  id: string,
  read: (signal: AbortSignal) => Promise<Reply>,
): Promise<Reply> {
  const attempt = async (number: number): Promise<Reply> => {
    const reply = await read(AbortSignal.timeout(answerMs));
    if (number > 1) await printNotes(['The server answers again.']);
    return reply;
  };
  try {
    return await pRetry(attempt, {
      retries: Infinity,
      maxRetryTime: patienceMs,
      minTimeout: pollMs,
      factor: 1,
      shouldRetry: ({ error }) => isOutage(error),
      onFailedAttempt: async ({ error, attemptNumber }) => {
        if (attemptNumber === 1 && isOutage(error))
          await printNotes(['The server does not answer. Still trying.']);
      },
    });
  } catch (error) {
    if (isOutage(error))
      await printNotes([`The plan may still be running. To look again: taintdeck plans follow ${id}`]);
    throw error;
  }
}

function progressLine(summary: PlanSummary): Line {
  const { wave, waveCount, nextWaveAt } = summary;
  const parts = [
    waveCount > 1 && `wave ${wave + 1} of ${waveCount}`,
    progressOf(summary),
    nextWaveAt !== null && `next wave at ${nextWaveAt}`,
  ];
  return `Applying: ${parts.filter(Boolean).join('; ')}`;
}

/** Prints each step forward until the plan has stopped or paused, or, unless `awaitsStart`, is scheduled. */
export async function follow(api: ApiClient, id: string, { awaitsStart = false } = {}): Promise<Plan> {
  const params = { id };
  const whole = (): Promise<Plan> => acrossRestarts(id, (signal) => api.call(getPlan, { params, signal }));
  const goesOn = ({ status }: PlanSummary): boolean =>
    status === 'applying' || (awaitsStart && status === 'scheduled');
  const log = new RunLog();
  let printed = '';
  async function printOnce(lines: Line[], key = JSON.stringify(lines)): Promise<void> {
    if (key !== printed) await printNotes(lines);
    printed = key;
  }

  for (;;) {
    const summary = await acrossRestarts(id, (signal) => api.call(getPlanSummary, { params, signal }));
    const { status, rolling, strategy, nextWaveAt } = summary;
    if (!goesOn(summary)) {
      const plan = await whole();
      if (rolling) await printNotes(log.news(plan));
      // Someone may have resumed it between the two reads.
      if (!goesOn(plan)) return plan;
    } else if (status === 'scheduled' && nextWaveAt !== null)
      await printOnce([`Waiting for its start at ${comingTime(nextWaveAt)}.`], nextWaveAt);
    else if (rolling) await printNotes(log.news(await whole()));
    else
      await printOnce([progressLine(summary), ...(strategy === 'direct' ? [] : drainLines(await whole()))]);
    await sleep(rolling || status === 'scheduled' ? slowPollMs : pollMs);
  }
}
