import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ClusterDirectory, ClusterStates, Collectors, type ClusterEntry } from '@taintdeck/fleet';
import { LiveEvents, Loop, readEnvironment } from '@taintdeck/platform';
import { coversCluster, findingRules, reason, type Reason } from '@taintdeck/scheduling';
import { Database, Prisma } from '@taintdeck/store';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { ruleOf, rulesQuery, type RuleRow } from './rule-rows';
import { ClusterJudge, type Assignment, type JudgeContext } from './cluster-judge';
import { digestOfText } from './finding-rows';

const environment = z.object({
  TAINTDECK_STUCK_TAINT_MINUTES: z.coerce.number().positive().max(525_600).default(15),
});

/** How long a reader waits for the replica that collects a cluster to judge it. */
const patienceMs = 5000;

/** Judges the clusters that this replica collects. A snapshot is judged by whichever replica comes first. */
@Injectable()
export class Judges implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly judges = new Map<string, ClusterJudge>();
  private readonly loop = new Loop('Looking for findings', 1000, () => this.round());
  private readonly context: JudgeContext;
  /** Most clusters share a basis, and every round and reader asks for each one's. */
  private readonly digests = new LRUCache<string, string>({ max: 1000, memoMethod: digestOfText });
  private activeIds = '';

  constructor(
    private readonly database: Database,
    private readonly directory: ClusterDirectory,
    private readonly collectors: Collectors,
    states: ClusterStates,
    events: LiveEvents,
  ) {
    const stuckAfterSeconds = readEnvironment(environment).TAINTDECK_STUCK_TAINT_MINUTES * 60;
    this.context = { database, states, events, stuckAfterSeconds };
  }

  onApplicationBootstrap(): void {
    this.context.events.listen(({ topic }) => {
      if (topic === 'clusters' || topic === 'rules') this.loop.wake();
    });
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  /**
   * Resolves once the stored findings reflect the latest upload, first sync, settings and pool rules,
   * so that a reader never sees none for want of a judgement. Gives the clusters that have had none.
   */
  async settle(clusters: readonly ClusterEntry[]): Promise<{ cluster: string; reason: Reason }[]> {
    const deadline = performance.now() + patienceMs;
    const ids = new Set(clusters.map(({ id }) => id));
    for (
      let entries = clusters;
      ;
      entries = (await this.directory.active()).filter(({ id }) => ids.has(id))
    ) {
      const assignments = await this.assignments(entries);
      const behind = assignments.filter((each) => each.basis !== each.storedBasis && this.canBeJudged(each));
      if (behind.length === 0 || performance.now() > deadline) {
        return assignments
          .filter(({ storedBasis }) => storedBasis === null)
          .map(({ cluster: { name } }) => ({
            cluster: name,
            reason: reason('findings_not_ready', { name }),
          }));
      }
      for (const assignment of behind) await this.judge(assignment);
      await sleep(25);
    }
  }

  private async round(): Promise<void> {
    const clusters = await this.directory.active();
    await this.forgetRemoved(clusters);
    const failures: unknown[] = [];
    for (const assignment of await this.assignments(clusters)) {
      const { cluster, basis, storedBasis } = assignment;
      // What a plan has half written would be out of date before it was stored.
      const settled = cluster.status === 'live' && !this.collectors.of(cluster.id)?.isWriting;
      if (settled || basis !== storedBasis)
        await this.judge(assignment).catch((error: unknown) => failures.push(error));
    }
    if (failures.length > 0) throw failures[0];
  }

  private async judge(assignment: Assignment): Promise<void> {
    const { cluster, fence } = assignment;
    const collector = this.collectors.of(cluster.id);
    const isOurs = cluster.status === 'snapshot' || (collector?.hasState && collector.lease.fence === fence);
    if (!isOurs || !this.canBeJudged(assignment)) return;
    const judge = this.judges.get(cluster.id) ?? new ClusterJudge(this.context);
    this.judges.set(cluster.id, judge);
    await judge.run(assignment);
  }

  /** Half of a cluster would show trouble that the whole does not have. */
  private canBeJudged({ cluster }: Assignment): boolean {
    const { status, workloadsKnown, baselineAt, unclaimedSeconds } = cluster;
    if (baselineAt === null || !workloadsKnown) return false;
    return status === 'snapshot' || (status !== 'syncing' && unclaimedSeconds === null);
  }

  private async assignments(clusters: readonly ClusterEntry[]): Promise<Assignment[]> {
    // With its time, because a rule that was deleted and added again has lost its findings.
    const rules = (await this.database.prepared<RuleRow>('pool rules', rulesQuery)).map((row) => ({
      ...ruleOf(row),
      updatedAt: row.updatedAt,
    }));
    const rows = await this.database.prepared<{ id: string; fence: number; basis: string | null }>(
      'judgements',
      Prisma.sql`
        SELECT cluster_id AS id, fence, basis FROM cluster_leases LEFT JOIN judgements USING (cluster_id)
        WHERE cluster_id = ANY(${clusters.map(({ id }) => id)}::text[])`,
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    return clusters.map((cluster) => {
      const { fence = 0, basis: storedBasis = null } = byId.get(cluster.id) ?? {};
      const poolRules = rules.filter((rule) => coversCluster(rule, cluster));
      // An upload sets `observedAt` last, and a collector is live only after it has read everything.
      const source = cluster.status === 'snapshot' ? cluster.observedAt : [fence, cluster.status];
      // With the rules, so that a release which has new ones judges stored snapshots again.
      const basis = this.digests.memo(JSON.stringify([source, cluster.settings, poolRules, findingRules]));
      return { cluster, fence, poolRules, basis, storedBasis };
    });
  }

  private async forgetRemoved(clusters: readonly ClusterEntry[]): Promise<void> {
    for (const id of this.judges.keys()) if (!this.collectors.of(id)) this.judges.delete(id);
    const activeIds = clusters.map(({ id }) => id).join();
    if (activeIds === this.activeIds) return;
    await this.database.prisma.$executeRaw`
      WITH removed AS (SELECT id FROM clusters WHERE removed_at IS NOT NULL),
        unjudged AS (DELETE FROM judgements WHERE cluster_id IN (SELECT id FROM removed))
      DELETE FROM findings WHERE cluster_id IN (SELECT id FROM removed)`;
    this.activeIds = activeIds;
  }
}
