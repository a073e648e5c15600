import { Injectable } from '@nestjs/common';
import { ClusterSessions, faultOf, type ClusterEntry } from '@taintdeck/fleet';
import { warning, type Warning } from '@taintdeck/planning';
import { Clock } from '@taintdeck/platform';
import { groupBy, reason, subjectKey, type Subject } from '@taintdeck/scheduling';
import type { ObservedDraft } from './previewer';

/** Somebody is typing, and each pause makes a preview. */
const patienceMs = 1500;
const rememberedMs = 15_000;

/** Tells a preview that makes no dry runs where the cluster's credential may not write. */
@Injectable()
export class CredentialCheck {
  private readonly answers = new Map<string, { readonly at: number; readonly denied: Promise<boolean> }>();

  constructor(
    private readonly sessions: ClusterSessions,
    private readonly clock: Clock,
  ) {}

  async warningsFor({ cluster, fault, steps }: ObservedDraft): Promise<Warning[]> {
    if (fault || cluster.status === 'snapshot') return [];
    const alike = groupBy(steps, ({ subject }) => `${subject.kind} ${subject.namespace ?? ''}`);
    const found = await Promise.all(
      [...alike.values()].map(async ([{ subject }, ...others]) => {
        if (!(await this.isDenied(cluster, subject))) return [];
        const cause = reason('credential_cannot_write', {
          cluster: cluster.name,
          resource: `${subject.kind}s`,
        });
        return { ...warning('error', subject, cause), count: 1 + others.length };
      }),
    );
    return found.flat();
  }

  private isDenied(cluster: ClusterEntry, subject: Subject): Promise<boolean> {
    const now = this.clock.now().getTime();
    for (const [key, { at }] of this.answers) if (now - at > rememberedMs) this.answers.delete(key);
    const key = `${cluster.id} ${subjectKey(subject)}`;
    const answer = this.answers.get(key) ?? { at: now, denied: this.ask(cluster, subject) };
    this.answers.set(key, answer);
    return answer.denied;
  }

  /** Without an answer it says nothing: the dry run of the saved plan asks again. */
  private async ask(cluster: ClusterEntry, subject: Subject): Promise<boolean> {
    const session = this.sessions.open(cluster);
    const timer = setTimeout(() => session.close(), patienceMs);
    try {
      return !(await session.mayPatch(subject));
    } catch (error) {
      faultOf(error);
      return false;
    } finally {
      clearTimeout(timer);
      session.close();
    }
  }
}
