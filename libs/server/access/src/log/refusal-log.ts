import { Injectable } from '@nestjs/common';
import type { Actor } from '@taintdeck/platform';
import { AccessLog, type AccessEvent } from './access-log';
import { networkOf } from './network-of';
import { RateCounters } from './rate-counters';

const entriesPerWindow = 500;
const windowSeconds = 3600;

/** Anyone can cause a refusal, so each person has an allowance of entries, and all strangers share one. */
@Injectable()
export class RefusalLog {
  constructor(
    private readonly accessLog: AccessLog,
    private readonly counters: RateCounters,
  ) {}

  async record(actor: Actor, event: AccessEvent): Promise<void> {
    const { count, secondsLeft } = await this.counters.add(`refusals ${actor.principalId}`, windowSeconds);
    if (count > entriesPerWindow + 1) return;
    const muted = { action: 'refusals.muted', details: { after: entriesPerWindow, seconds: secondsLeft } };
    await this.accessLog.record(actor, { ...(count > entriesPerWindow ? muted : event), outcome: 'refused' });
  }

  /** Once an hour for each address, from an allowance of its own: a leaked token must not use up its owner's. */
  async recordDeadToken(token: Actor, code: string): Promise<void> {
    const principalId = `token ${token.id}`;
    const key = `${principalId} ${code} from ${networkOf(token.address ?? '')}`;
    if ((await this.counters.add(key, windowSeconds)).count > 1) return;
    await this.record(
      { ...token, principalId },
      { action: 'token.refused', target: token.name, details: { code } },
    );
  }
}
