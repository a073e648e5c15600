import { Injectable } from '@nestjs/common';
import { actorParams, leadFigures, totalHarm, totalOutcomes, type NamedActor } from '@taintdeck/contract';
import { faultFor } from '@taintdeck/fleet';
import { pauseReason, wordedWait, type Pause } from '@taintdeck/planning';
import { lateExpiries, summaryOfStored, type LateExpiry, type ClusterSummary } from '@taintdeck/plans';
import { Clock } from '@taintdeck/platform';
import { quoting, reason, type Reason } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import type { Notice } from './notice';
import { batchSize, NoticeBoard, type Marked, type Progress } from './notice-board';

export const lookBackDays = 7;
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
  readonly outcome: Reason | null;
  /** The outcome names a node that is not in this cluster. */
  readonly outcomeElsewhere: boolean;
  readonly pause: Pause | null;
  /** It was scheduled, and never ran. */
  readonly unstarted: boolean;
  /** Why the first step of a scheduled plan failed here, such as a cluster that was down at its start. */
  readonly scheduledFault: Reason | null;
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
    // A plan that goes stale as it is applied has told whoever applied it. One that does so later has not.
    const rows = await this.database.prisma.$queryRaw<Row[]>`
      SELECT turn.key, turn.at, p.id AS "planId", p.status, p.reason, p.author, p.outcome, p.run -> 'pause' AS pause,
        c.name AS cluster, part.keys, part.summary,
        p.applied_by IS NOT NULL AND p.applied_at IS NULL AS unstarted,
        p.outcome #>> '{params,node}' IS NOT NULL AND NOT EXISTS (
          SELECT FROM plan_steps s
          WHERE s.plan_id = p.id AND s.cluster_id = c.id AND s.name = p.outcome #>> '{params,node}'
        ) AS "outcomeElsewhere",
        (SELECT s.reason FROM plan_steps s
          WHERE p.start_at IS NOT NULL AND s.plan_id = p.id AND s.cluster_id = c.id AND s.status IN ('failed', 'conflict')
          ORDER BY s.position LIMIT 1) AS "scheduledFault"
      FROM plans p JOIN plan_parts part ON part.plan_id = p.id JOIN clusters c ON c.id = part.cluster_id,
        coalesce((p.run #>> '{pause,at}')::timestamptz, p.finished_at, p.updated_at) AS since,
        LATERAL (VALUES (concat_ws(' ', p.id, c.id, p.status, extract(epoch FROM since)), since)) AS turn (key, at)
      WHERE p.status IN ('awaiting_approval', 'paused', 'failed', 'partly_applied', 'stale')
        AND (p.status <> 'stale' OR p.applied_by IS NOT NULL)
        AND (p.status <> 'paused' OR (
          p.run #>> '{pause,by}' IS NULL AND coalesce(p.run #>> '{pause,clusterId}', c.id) = c.id))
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

export function noticeOf(row: Row): Notice | null {
  const { planId, at, cluster, keys } = row;
  const changes = changesIn(row.summary);
  if (changes === '') return null;
  return { cluster, keys, planId, at, title: planTitle(row), subject: null, ...newsOf(row, changes) };
}

function newsOf(row: Row, changes: string): Pick<Notice, 'type' | 'detail'> {
  const { status, pause, outcome, scheduledFault } = row;
  // A channel's readers need not be admins, so it gets no address and no plugin's output.
  const told = (fault: Reason): Reason => faultFor({ name: row.cluster }, fault);
  const failed = (code: string, cause: Reason): Pick<Notice, 'type' | 'detail'> => ({
    type: 'plan.failed',
    detail: quoting(reason(code, { changes }), cause),
  });
  if (pause) {
    const detail = pauseReason(pause, (wait) =>
      wordedWait({ ...wait, cause: wait.cause && told(wait.cause) }),
    );
    return { type: 'plan.paused', detail };
  }
  if (row.unstarted && outcome) {
    // The channel may not follow the cluster whose node the outcome names.
    const cause = row.outcomeElsewhere ? reason('notice_start_refused_elsewhere') : outcome;
    return failed('notice_plan_not_started', cause);
  }
  if (status === 'failed' && scheduledFault)
    return failed('notice_plan_failed_because', told(scheduledFault));

  const { counts, outcomes, ...summary } = summaryOfStored(row.summary);
  const params = {
    changes,
    ...leadFigures(summary, totalHarm(counts), outcomes && totalOutcomes(outcomes)),
  };
  if (status === 'awaiting_approval')
    return { type: 'plan.awaiting_approval', detail: reason('notice_plan_awaiting', params) };
  const failure = status === 'failed' ? 'notice_plan_failed' : 'notice_plan_partly';
  return { type: 'plan.failed', detail: reason(failure, params) };
}

export function planTitle(plan: Pick<Row, 'author' | 'reason'>): Reason {
  return reason('notice_plan', { ...actorParams(plan.author, 'author'), reason: plan.reason });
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
      title: planTitle(plan),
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
