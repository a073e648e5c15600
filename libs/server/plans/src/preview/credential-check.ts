import { Injectable } from '@nestjs/common';
import { ClusterSessions, faultOf, type ClusterEntry } from '@taintdeck/fleet';
import { warning, type Warning } from '@taintdeck/planning';
import { groupBy, reason, subjectKey, type Subject } from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { LRUCache } from 'lru-cache';
import type { ObservedDraft } from './previewer';

/** Somebody is typing, and each pause makes a preview. */
const patienceMs = 1500;

/** Tells a preview that makes no dry runs where the cluster's credential may not write. */
@Injectable()
export class CredentialCheck {
  private readonly answers = new LRUCache<string, Promise<boolean>>({ max: 1000, ttl: 15_000 });

  constructor(private readonly sessions: ClusterSessions) {}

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
    const key = `${cluster.id} ${subjectKey(subject)}`;
    return kept<string, Promise<boolean>>(this.answers, key, () => this.ask(cluster, subject));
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
