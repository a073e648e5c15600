import { Injectable } from '@nestjs/common';
import { Config } from '@taintdeck/platform';
import { reason, type Reason, type Severity, type Subject } from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import { isMuted } from '../../findings/finding-rows';
import type { Notice } from './notice';
import { batchSize, NoticeBoard, type Progress } from './notice-board';

interface Row {
  readonly key: string;
  readonly cluster: string;
  readonly rule: string;
  readonly severity: Severity;
  readonly subject: Subject;
  readonly keys: string[];
  readonly detail: Reason;
  readonly at: Date;
  readonly silent: boolean;
}

/** What a finding is remembered by. One that has outgrown its mute is news of its own. */
const markKey = Prisma.sql`
  CASE WHEN muted_until > now() AND NOT ${isMuted} THEN concat(f.id, ' ', md5(causes::text)) ELSE f.id END`;

/** A finding is told once it has lasted, and again only after it has been gone for an hour. */
@Injectable()
export class FindingNews {
  constructor(
    private readonly database: Database,
    private readonly board: NoticeBoard,
    private readonly config: Config,
  ) {}

  async gather(): Promise<Progress> {
    const { prisma } = this.database;
    await prisma.$executeRaw`
      UPDATE notification_marks m SET expires_at = now() + interval '1 hour'
      WHERE source = 'finding' AND expires_at IS NULL
        AND NOT EXISTS (SELECT FROM findings f WHERE f.id = split_part(m.key, ' ', 1) AND NOT f.cleared)`;
    await prisma.$executeRaw`
      UPDATE notification_marks m SET expires_at = NULL FROM findings f
      WHERE source = 'finding' AND f.id = split_part(m.key, ' ', 1) AND NOT f.cleared AND f.first_seen_at < m.expires_at`;
    await prisma.$executeRaw`DELETE FROM notification_marks WHERE expires_at < now()`;

    const { settleSeconds } = this.config.notifications;
    const untold = await prisma.$queryRaw<(Row & { settled: boolean })[]>`
      SELECT ${markKey} AS key, c.name AS cluster, f.rule, f.severity, f.keys, f.reason AS detail, f.first_seen_at AS at,
        json_build_object('kind', f.subject_kind, 'namespace', f.namespace, 'name', f.name) AS subject,
        f.initial OR ${isMuted} AS silent,
        f.initial OR f.first_seen_at <= now() - make_interval(secs => ${settleSeconds}) AS settled
      FROM findings f JOIN clusters c ON c.id = f.cluster_id
      WHERE NOT f.cleared AND c.source <> 'sample' AND c.removed_at IS NULL
        AND NOT EXISTS (SELECT FROM notification_marks m WHERE m.source = 'finding' AND m.key = ${markKey})
      ORDER BY settled DESC, f.first_seen_at, f.id LIMIT ${batchSize}`;
    const rows = untold.filter(({ settled }) => settled);
    const candidates = rows.map((row) => ({ key: row.key, notice: row.silent ? null : noticeOf(row) }));
    await this.board.postOnce('finding', candidates, null);
    if (rows.length === batchSize) return 'behind';
    return rows.length < untold.length ? 'waiting' : 'done';
  }
}

export function noticeOf({ cluster, rule, severity, subject, keys, detail, at }: Row): Notice {
  const title = reason('notice_finding', { severity, rule });
  // A finding without keys is about a toleration of every key.
  return {
    type: 'finding.new',
    cluster,
    keys: keys.length > 0 ? keys : null,
    severity,
    at,
    title,
    subject,
    detail,
  };
}
