import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ClusterDirectory, ClusterSessions, type ClusterEntry } from '@taintdeck/fleet';
import { waitingStatuses } from '@taintdeck/planning';
import { enforcementOf, readApprovalRules, ruleOf, RulePlanner, Tasks } from '@taintdeck/plans';
import { Config, Loop, Loops } from '@taintdeck/platform';
import { coversCluster } from '@taintdeck/scheduling';
import { Database } from '@taintdeck/store';
import { awaitedApprovals, awaitedPlanId, isEnforced } from './enforced-rules';
import { EnforcementRound } from './enforcement-round';
import type { Duty } from './standings';

const waiting = { poolRule: { not: null }, status: { in: waitingStatuses } };
/** Harm comes and goes with pods, and mutes, holds and rests end by time alone. */
const intervalMs = 15_000;
const gatherMs = 250;

/** Has enforced rules mend the nodes of the clusters that this replica collects. */
@Injectable()
export class Enforcer implements OnModuleDestroy {
  private readonly loop: Loop;
  private readonly tasks = new Tasks('Enforcing the pool rules');
  private readonly reconsidered = new Map<string, { readonly at: number; readonly turn: number }>();
  /** The clusters whose running round may have read them before the latest change. */
  private readonly behind = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly directory: ClusterDirectory,
    private readonly sessions: ClusterSessions,
    private readonly round: EnforcementRound,
    private readonly planner: RulePlanner,
    private readonly config: Config,
    loops: Loops,
  ) {
    const wokenBy = {
      rules: 0,
      nodes: gatherMs,
      plans: 100,
      clusters: gatherMs,
      'approval-rules': 0,
      findings: 1000,
    };
    this.loop = loops.add('Looking for rules to enforce', intervalMs, () => this.dispatch(), wokenBy);
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop.stop();
    this.behind.clear();
    await this.tasks.finishedOrAbandoned();
  }

  private async dispatch(): Promise<void> {
    const { prisma } = this.database;
    if (this.config.flags.readOnly) return;
    const rules = (await prisma.poolRule.findMany({ where: isEnforced })).map(ruleOf);
    const leftovers = [
      ...(await prisma.clusterPlan.groupBy({ by: ['clusterId'], where: { plan: waiting } })),
      ...(await prisma.ruleException.groupBy({ by: ['clusterId'] })),
    ];
    if (rules.length + leftovers.length === 0) return;
    for (const cluster of await this.directory.active()) {
      const hasWork =
        rules.some((rule) => coversCluster(rule, cluster)) ||
        leftovers.some(({ clusterId }) => clusterId === cluster.id);
      if (!hasWork || !this.mayWrite(cluster)) continue;
      if (!this.tasks.start(cluster.id, () => this.catchUp(cluster))) this.behind.add(cluster.id);
    }
  }

  private mayWrite({ id, replaced }: ClusterEntry): boolean {
    return this.sessions.held(id)?.isLive === true && !replaced;
  }

  /** Each cluster repeats its own round. Waking the loop would start all the others again, and they this one. */
  private async catchUp(cluster: ClusterEntry): Promise<void> {
    this.behind.delete(cluster.id);
    await this.enforceIn(cluster);
    while (this.behind.has(cluster.id)) {
      await sleep(gatherMs);
      const entry = this.behind.delete(cluster.id) && (await this.directory.byId(cluster.id));
      if (entry && this.mayWrite(entry)) await this.enforceIn(entry);
    }
  }

  private async enforceIn(cluster: ClusterEntry): Promise<void> {
    const duties = await this.dutiesIn(cluster);
    const chosen = this.toReconsider(cluster, duties);
    const failures: unknown[] = [];
    for (const duty of duties.toSorted((a, b) => Number(a === chosen) - Number(b === chosen)))
      await this.round.run(duty, duty === chosen).catch((error: unknown) => failures.push(error));
    await this.withdrawNeedless(cluster, duties);
    if (failures.length === 0) return;
    // Any round of the loop would answer a wake, also one that comes while this cluster still rests.
    setTimeout(() => this.loop.wake(), 2000).unref();
    throw failures[0];
  }

  /** It takes a fresh read and a preview, which a broken node may have to wait for. So waiting rules take turns. */
  private toReconsider({ id }: ClusterEntry, duties: readonly Duty[]): Duty | undefined {
    const { at = -Infinity, turn = 0 } = this.reconsidered.get(id) ?? {};
    if (performance.now() - at < intervalMs) return undefined;
    this.reconsidered.set(id, { at: performance.now(), turn: turn + 1 });
    const held = duties.filter(({ exceptions }) => exceptions.some(({ kind }) => kind === 'waiting'));
    return held[turn % held.length];
  }

  private async dutiesIn(cluster: ClusterEntry): Promise<Duty[]> {
    const { prisma } = this.database;
    const approvalRules = await readApprovalRules(prisma);
    const include = { exceptions: { where: { clusterId: cluster.id } } };
    const duties: Duty[] = [];
    for (const row of await prisma.poolRule.findMany({
      where: isEnforced,
      include,
      orderBy: { name: 'asc' },
    })) {
      const [rule, enforcement] = [ruleOf(row), enforcementOf(row)];
      const acts =
        enforcement &&
        coversCluster(rule, cluster) &&
        awaitedApprovals(approvalRules, rule, enforcement, cluster).length === 0 &&
        (await awaitedPlanId(prisma, enforcement)) === null;
      if (acts) duties.push({ cluster, rule, enforcement, exceptions: row.exceptions });
    }
    return duties;
  }

  private async withdrawNeedless({ id: clusterId }: ClusterEntry, duties: readonly Duty[]): Promise<void> {
    const { prisma } = this.database;
    const poolRule = { notIn: duties.map(({ rule }) => rule.name) };
    await prisma.ruleException.deleteMany({ where: { clusterId, poolRule } });
    const wanted = await prisma.ruleException.groupBy({
      by: ['planId'],
      where: { clusterId, kind: 'waiting' },
    });
    const needless = await prisma.plan.findMany({
      where: {
        ...waiting,
        clusterPlans: { some: { clusterId } },
        id: { notIn: wanted.flatMap(({ planId }) => planId ?? []) },
      },
      select: { id: true },
    });
    for (const { id } of needless) await this.planner.withdraw(id);
  }
}
