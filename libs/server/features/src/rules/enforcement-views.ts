import { Injectable } from '@nestjs/common';
import { Authenticator } from '@taintdeck/access';
import { actorParams, type Draft, type ruleEnforcement } from '@taintdeck/contract';
import type { ClusterEntry } from '@taintdeck/fleet';
import { isStop, type Enforcement } from '@taintdeck/planning';
import { Config, type Actor } from '@taintdeck/platform';
import { coversCluster, reason, type PoolRule, type Reason } from '@taintdeck/scheduling';
import { Database, type rows } from '@taintdeck/store';
import { awaitedApprovals, awaitedPlanId } from '../enforcement/enforced-rules';
import { refusalToApproveRule, refusalToChangeRule } from './rule-rights';

type EnforcementView = Draft<typeof ruleEnforcement>;

const mostExceptions = 100;

@Injectable()
export class EnforcementViews {
  constructor(
    private readonly database: Database,
    private readonly authenticator: Authenticator,
    private readonly config: Config,
  ) {}

  /** @param clusters Those that the actor may see. */
  async of(
    actor: Actor,
    rule: PoolRule,
    enforcement: Enforcement,
    clusters: readonly ClusterEntry[],
    approvalRules: readonly rows.ApprovalRule[],
  ): Promise<EnforcementView> {
    const { prisma } = this.database;
    const covered = clusters.filter((cluster) => coversCluster(rule, cluster));
    const names = new Map(covered.map(({ id, name }) => [id, name]));
    const awaited = approvalsAwaited(approvalRules, rule, enforcement, covered);
    const planId = await awaitedPlanId(prisma, enforcement);
    const bar = await this.barTo(rule, enforcement);
    const found = await prisma.ruleException.findMany({
      where: { poolRule: rule.name, clusterId: { in: [...names.keys()] } },
      orderBy: [{ clusterId: 'asc' }, { node: 'asc' }],
    });
    const gravity = ({ kind }: rows.RuleException): number => (isStop(kind) ? 0 : kind === 'waiting' ? 1 : 2);
    const exceptions = found.sort((a, b) => gravity(a) - gravity(b));
    const notLive = covered.filter(({ status, replaced }) => status !== 'live' || replaced);
    const statuses = {
      barred: bar !== null,
      awaiting_approval: awaited.approvalReasons.length > 0,
      awaiting_plan: planId !== null,
      no_live_cluster: notLive.length === covered.length,
      stopped: exceptions.some(({ kind }) => isStop(kind)),
      waiting: exceptions.some(({ kind }) => kind === 'waiting'),
    };
    return {
      ...enforcement,
      ...awaited,
      status: Object.entries(statuses).find(([, holds]) => holds)?.[0] ?? 'on',
      bar,
      planId,
      approvalRefusal: refusalToApproveRule(actor, rule, enforcement),
      notLive: notLive.map(({ name }) => name),
      exceptionCount: exceptions.length,
      exceptions: exceptions.slice(0, mostExceptions).map((row) => ({
        ...row,
        cluster: names.get(row.clusterId) ?? '',
        reason: row.reason as unknown as Reason,
      })),
    };
  }

  private async barTo(rule: PoolRule, { by }: Enforcement): Promise<Reason | null> {
    if (this.config.flags.readOnly) return reason('read_only');
    const enforcer = await this.authenticator.actorById(by.type, by.id);
    if (!enforcer) return reason('enforcer_gone', actorParams(by));
    return refusalToChangeRule(enforcer, rule) && reason('enforcer_lacks_right', actorParams(by));
  }
}

export function approvalsAwaited(
  approvalRules: readonly rows.ApprovalRule[],
  rule: PoolRule,
  enforcement: Pick<Enforcement, 'approval'>,
  clusters: readonly ClusterEntry[],
): Pick<EnforcementView, 'approvalReasons' | 'awaitingIn'> {
  const needs = clusters.map((cluster) => ({
    cluster,
    met: awaitedApprovals(approvalRules, rule, enforcement, cluster),
  }));
  const names = new Set(needs.flatMap(({ met }) => met.map(({ name }) => name)));
  return {
    approvalReasons: [...names].sort().map((name) => reason('approval_rule_met', { name })),
    awaitingIn: needs.filter(({ met }) => met.length > 0).map(({ cluster }) => cluster.name),
  };
}
