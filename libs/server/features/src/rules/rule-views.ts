import { Injectable } from '@nestjs/common';
import {
  exportPoolRules,
  getPoolRule,
  getPoolRuleFix,
  listPoolRules,
  storedActor,
  type DraftOf,
} from '@taintdeck/contract';
import { Fleet } from '@taintdeck/fleet';
import { writePoolRules } from '@taintdeck/manifests';
import { enforcementOf, readApprovalRules, ruleOf } from '@taintdeck/plans';
import {
  DomainError,
  Handles,
  pageOf,
  versionOf,
  type Actor,
  type Call,
  type Download,
} from '@taintdeck/platform';
import {
  coversCluster,
  matchesLabelSelector,
  parseLabelSelector,
  type FindingRule,
  type PoolRule,
} from '@taintdeck/scheduling';
import { Database, type rows } from '@taintdeck/store';
import { visibleFindings } from '../findings/finding-lists';
import { isMuted } from '../findings/finding-rows';
import { FindingScans } from '../findings/finding-scans';
import { breachesOf, planOfRule } from '../findings/prepared-plans';
import { EnforcementViews } from './enforcement-views';
import { refusalToChangeRule, ruleSeenBy } from './rule-rights';
import { unreadWorkloads } from './unread-workloads';

type RulePage = DraftOf<typeof listPoolRules>;
export type RuleView = DraftOf<typeof getPoolRule>;
type RuleFix = DraftOf<typeof getPoolRuleFix>;

interface SeenRule {
  readonly row: rows.PoolRule;
  readonly rule: PoolRule;
}

interface Count {
  readonly name: string;
  readonly rule: string;
  readonly muted: boolean;
  readonly count: number;
}

const mostSnippets = 50;

export function ruleNotFound(name: string): DomainError {
  return new DomainError('not-found', 'rule_not_found', { name });
}

@Injectable()
export class RuleViews {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
    private readonly scans: FindingScans,
    private readonly enforcements: EnforcementViews,
  ) {}

  @Handles(listPoolRules)
  async list({ actor, params }: Call<typeof listPoolRules>): Promise<RulePage> {
    const { items, nextCursor } = pageOf(await this.seenBy(actor), ({ rule }) => [rule.name], params);
    return { ...(await this.withCounts(actor, items)), nextCursor };
  }

  @Handles(getPoolRule)
  get({ actor, params }: Call<typeof getPoolRule>): Promise<RuleView> {
    return this.one(actor, params.name);
  }

  async one(actor: Actor, name: string): Promise<RuleView> {
    const [view] = (await this.withCounts(actor, await this.seenBy(actor, name))).items;
    if (!view) throw ruleNotFound(name);
    return view;
  }

  @Handles(exportPoolRules)
  async export({ actor }: Call<typeof exportPoolRules>): Promise<Download> {
    const chunks = [writePoolRules((await this.seenBy(actor)).map(({ rule }) => rule))];
    return { filename: 'pool-rules.yaml', contentType: 'application/yaml; charset=utf-8', chunks };
  }

  @Handles(getPoolRuleFix)
  async fix({ actor, params: { name } }: Call<typeof getPoolRuleFix>): Promise<RuleFix> {
    const [seen] = await this.seenBy(actor, name);
    if (!seen) throw ruleNotFound(name);
    const { prisma } = this.database;
    const clusters = (await this.fleet.clusters(actor)).filter((each) => coversCluster(seen.rule, each));
    await this.scans.catchUp(clusters);
    const whole = await planOfRule(prisma, name, clusters);
    const live = new Set(clusters.flatMap((each) => (each.status === 'live' ? each.name : [])));
    const taints = whole?.taints.filter((edit) => edit.clusters.every((each) => live.has(each))) ?? [];
    const broken = new Set(whole?.taints.flatMap((edit) => edit.clusters));
    const snippets = await prisma.$queryRaw<RuleFix['snippets']>`
      SELECT DISTINCT (SELECT c.name FROM clusters c WHERE c.id = cluster_id) AS cluster, details -> 'snippet' AS snippet
      FROM findings WHERE ${breachesOf(name, clusters)} AND details ->> 'snippet' IS NOT NULL
      ORDER BY 1, 2 LIMIT ${mostSnippets}`;
    return {
      plan: whole && taints.length > 0 ? { ...whole, taints } : null,
      leftOut: [...broken].filter((each) => !live.has(each)),
      snippets,
    };
  }

  private async seenBy(actor: Actor, name?: string): Promise<SeenRule[]> {
    const found = await this.database.prisma.poolRule.findMany({ where: { name }, orderBy: { name: 'asc' } });
    return found.flatMap((row) => {
      const rule = ruleSeenBy(actor, ruleOf(row));
      return rule ? [{ row, rule }] : [];
    });
  }

  private async withCounts(actor: Actor, seen: readonly SeenRule[]): Promise<Omit<RulePage, 'nextCursor'>> {
    const clusters = (await this.fleet.clusters(actor)).filter((cluster) =>
      seen.some(({ rule }) => coversCluster(rule, cluster)),
    );
    const missing = await this.scans.catchUp(clusters);
    const counts = await this.database.prisma.$queryRaw<Count[]>`
      SELECT pool_rule AS name, rule, ${isMuted} AS muted, count(*)::int AS count
      FROM findings WHERE pool_rule IS NOT NULL AND ${visibleFindings(clusters)} GROUP BY 1, 2, 3`;
    const anyEnforced = seen.some(({ row }) => enforcementOf(row));
    const approvalRules = anyEnforced ? await readApprovalRules(this.database.prisma) : [];
    const items = [];
    for (const { row, rule } of seen) {
      const count = (found: FindingRule, muted = false): number =>
        counts.find((each) => each.name === rule.name && each.rule === found && each.muted === muted)
          ?.count ?? 0;
      const enforcement = enforcementOf(row);
      items.push({
        ...rule,
        updatedAt: row.updatedAt.toISOString(),
        updatedBy: storedActor(row.updatedBy).name,
        updater: storedActor(row.updatedBy),
        nodeCount: 0,
        breachCount: count('pool-rule'),
        mutedCount: count('pool-rule', true),
        forbiddenCount: count('forbidden-toleration'),
        definitionCount: count('pool-definition'),
        enforcement:
          enforcement &&
          (await this.enforcements.of(actor, ruleOf(row), enforcement, clusters, approvalRules)),
        mayChange: refusalToChangeRule(actor, ruleOf(row)) === null,
        resourceVersion: versionOf(rule),
      });
    }
    for (const cluster of clusters.filter(({ baselineAt }) => baselineAt !== null)) {
      const nodes = await this.fleet.nodes(cluster);
      const covering = items.filter((each) => coversCluster(each, cluster));
      if (covering.some(({ toleratedBy }) => toleratedBy))
        missing.push(...unreadWorkloads(cluster.name, cluster.health.unknownKinds));
      for (const item of covering) {
        const selector = parseLabelSelector(item.selector ?? '');
        item.nodeCount += nodes.filter(({ labels }) => matchesLabelSelector(selector, labels)).length;
      }
    }
    return { items, missing };
  }
}
