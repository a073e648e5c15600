import { Injectable } from '@nestjs/common';
import { actorParams, totalHarm, type NamedActor } from '@taintdeck/contract';
import { lateExpiries, summaryOfStored, type LateExpiry, type ClusterSummary } from '@taintdeck/plans';
import { Clock } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import type { Notice } from './notice';
import { batchSize, NoticeBoard, type Marked, type Progress } from './notice-board';

const lookBackDays = 7;
/** An expiry that stays overdue is told again after this long. */
const remindAfterMs = 86_400_000;

interface Row {
  readonly key: string;
  readonly planId: string;
  readonly status: string;
  readonly reason: string;
  readonly author: NamedActor;
  readonly at: Date;
  readonly cluster: string;
  readonly keys: string[];
  readonly summary: ClusterSummary;
}

/** One notice for each cluster of a plan. A plan that comes to the same status again is news again. */
@Injectable()
export class PlanNews {
  constructor(
    private readonly database: Database,
    private readonly board: NoticeBoard,
    private readonly clock: Clock,
  ) {}

  async gather(): Promise<Progress> {
    // A plan that goes stale before it starts has told whoever applied it. One that does so midway has not.
    const rows = await this.database.prisma.$queryRaw<Row[]>`
      SELECT turn.key, turn.at, p.id AS "planId", p.status, p.reason, p.author,
        c.name AS cluster, part.keys, part.summary
      FROM plans p JOIN plan_parts part ON part.plan_id = p.id JOIN clusters c ON c.id = part.cluster_id,
        coalesce(p.finished_at, p.updated_at) AS since,
        LATERAL (VALUES (concat_ws(' ', p.id, c.id, p.status, extract(epoch FROM since)), since)) AS turn (key, at)
      WHERE p.status IN ('awaiting_approval', 'failed', 'partly_applied', 'stale')
        AND (p.status <> 'stale' OR p.applied_at IS NOT NULL)
        AND p.updated_at > now() - make_interval(days => ${lookBackDays})
        AND since > now() - make_interval(days => ${lookBackDays})
        AND c.source <> 'sample'
        AND NOT EXISTS (SELECT FROM notification_marks m WHERE m.source = 'plan' AND m.key = turn.key)
      ORDER BY since LIMIT ${batchSize}`;
    await this.board.postOnce(
      'plan',
      rows.map((row) => ({ key: row.key, notice: noticeOf(row) })),
      new Date(this.clock.now().getTime() + (lookBackDays + 1) * 86_400_000),
    );
    const now = this.clock.now();
    await this.board.postOnce(
      'expiry',
      (await lateExpiries(this.database.prisma, now)).flatMap((late) => overdueNotices(late, now)),
      new Date(now.getTime() + remindAfterMs),
    );
    return rows.length === batchSize ? 'behind' : 'done';
  }
}

export function noticeOf({ planId, status, author, at, cluster, keys, ...plan }: Row): Notice | null {
  const changes = changesIn(plan.summary);
  if (changes === '') return null;
  const awaiting = status === 'awaiting_approval';
  const failure = status === 'failed' ? 'notice_plan_failed' : 'notice_plan_partly';
  const { complete, counts } = summaryOfStored(plan.summary);
  const { pending, outages } = totalHarm(counts);
  const harm = {
    pending: pending ?? 0,
    outages: outages ?? 0,
    judged: complete && pending !== null ? 'all' : 'part',
  };
  return {
    type: awaiting ? 'plan.awaiting_approval' : 'plan.failed',
    cluster,
    keys,
    planId,
    at,
    title: reason('notice_plan', { ...actorParams(author, 'author'), reason: plan.reason }),
    subject: null,
    detail: reason(awaiting ? 'notice_plan_awaiting' : failure, { changes, ...harm }),
  };
}

/** An expiry that waits for a person, or has stopped, is told as any plan in that status is. */
function overdueNotices({ plan, clusterPlans, problem }: LateExpiry, at: Date): Marked[] {
  if (problem.code !== 'expiry_overdue') return [];
  return clusterPlans.map(({ clusterId, clusterName: cluster, keys, summary }) => {
    const changes = changesIn(summary);
    const notice: Notice = {
      type: 'plan.failed',
      cluster,
      keys,
      planId: plan.id,
      at,
      title: reason('notice_plan', { ...actorParams(plan.author, 'author'), reason: plan.reason }),
      subject: null,
      detail: reason('notice_plan_overdue', { ...problem.params, changes }),
    };
    return {
      key: `${plan.id} ${clusterId} ${problem.params.expiresAt}`,
      notice: changes === '' ? null : notice,
    };
  });
}

function changesIn({ changes }: ClusterSummary): string {
  return [...new Set(changes.map(({ text }) => text))].filter(Boolean).join(', ');
}
