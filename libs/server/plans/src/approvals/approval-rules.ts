import { Injectable } from '@nestjs/common';
import { AccessLog, checkClusterSelector } from '@taintdeck/access';
import {
  createApprovalRule,
  deleteApprovalRule,
  listApprovalRules,
  updateApprovalRule,
  type ApprovalRule,
  type ApprovalRuleInput,
  type Page,
} from '@taintdeck/contract';
import {
  DomainError,
  Handles,
  LiveEvents,
  pageOf,
  refuseStale,
  versionOf,
  type Actor,
  type Call,
} from '@taintdeck/platform';
import { Database, type rows, type Transaction } from '@taintdeck/store';
import { Rechecks } from './rechecks';

/** Only admins reach these: their operations say so. */
@Injectable()
export class ApprovalRules {
  constructor(
    private readonly database: Database,
    private readonly accessLog: AccessLog,
    private readonly events: LiveEvents,
    private readonly rechecks: Rechecks,
  ) {}

  @Handles(listApprovalRules)
  async list({ params: page }: Call<typeof listApprovalRules>): Promise<Page<ApprovalRule>> {
    const rules = await this.database.prisma.approvalRule.findMany();
    return pageOf(rules.map(viewOf), ({ name, id }) => [name, id], page);
  }

  @Handles(createApprovalRule)
  create({ actor, body: input }: Call<typeof createApprovalRule>): Promise<ApprovalRule> {
    return this.inTurn((transaction) => this.write(transaction, actor, input));
  }

  @Handles(updateApprovalRule)
  update({
    actor,
    params: { id, resourceVersion },
    body: input,
  }: Call<typeof updateApprovalRule>): Promise<ApprovalRule> {
    return this.inTurn(async (transaction) => {
      refuseStale(resourceVersion, editableOf(await ruleById(transaction, id)));
      return this.write(transaction, actor, input, id);
    });
  }

  @Handles(deleteApprovalRule)
  async delete({ actor, params: { id } }: Call<typeof deleteApprovalRule>): Promise<{ done: boolean }> {
    await this.inTurn((transaction) => this.erase(transaction, actor, id));
    return { done: true };
  }

  /** Call before `write` and `erase`, and `LiveEvents.poke` after the commit. Other writers wait until then. */
  lock(transaction: Transaction): Promise<void> {
    return this.events.raise('approval-rules', null, transaction);
  }

  /** Replaces the rule that has the id, or adds one. */
  async write(
    transaction: Transaction,
    actor: Actor,
    input: ApprovalRuleInput,
    id?: string,
  ): Promise<ApprovalRule> {
    const data = columnsOf(input);
    // Rules that share a name from before this check may keep it.
    const namesakes = await transaction.approvalRule.findMany({ where: { name: data.name } });
    if (namesakes.length > 0 && !namesakes.some((rule) => rule.id === id))
      throw new DomainError('conflict', 'approval_rule_exists', { name: data.name });
    const row = await (id === undefined
      ? transaction.approvalRule.create({ data })
      : transaction.approvalRule.update({ where: { id }, data }));
    await this.record(transaction, actor, id === undefined ? 'created' : 'changed', row);
    return viewOf(row);
  }

  async erase(transaction: Transaction, actor: Actor, id: string): Promise<void> {
    const row = await ruleById(transaction, id);
    await transaction.approvalRule.delete({ where: { id } });
    await this.record(transaction, actor, 'deleted', row);
  }

  private record(
    transaction: Transaction,
    actor: Actor,
    verb: string,
    row: rows.ApprovalRule,
  ): Promise<void> {
    const event = { action: `approval-rule.${verb}`, target: row.name, details: editableOf(row) };
    return this.accessLog.record(actor, event, transaction);
  }

  private async inTurn<Result>(change: (transaction: Transaction) => Promise<Result>): Promise<Result> {
    const result = await this.database.prisma.$transaction(async (transaction) => {
      await this.lock(transaction);
      return change(transaction);
    });
    this.events.poke();
    // So that whoever changed the rule finds the plans as it leaves them. The rule is saved even if this
    // fails, and the loop that it woke then tries again.
    await this.rechecks.run().catch(() => undefined);
    return result;
  }
}

async function ruleById(client: Transaction, id: string): Promise<rows.ApprovalRule> {
  const row = await client.approvalRule.findUnique({ where: { id } });
  if (!row) throw new DomainError('not-found', 'approval_rule_not_found');
  return row;
}

function columnsOf(input: ApprovalRuleInput): Omit<rows.ApprovalRule, 'id'> {
  const { name, clusters = [], effects = [], nodesOver = null, evictionsOver = null } = input;
  const { pendingOver = null, outagesOver = null } = input;
  checkClusterSelector(input.clusterSelector);
  return {
    name,
    clusters: [...clusters],
    clusterSelector: input.clusterSelector ?? null,
    effects: [...effects],
    nodesOver,
    evictionsOver,
    pendingOver,
    outagesOver,
  };
}

function viewOf(row: rows.ApprovalRule): ApprovalRule {
  return { ...editableOf(row), resourceVersion: versionOf(editableOf(row)) };
}

function editableOf({
  clusters,
  effects,
  ...rule
}: rows.ApprovalRule): Omit<ApprovalRule, 'resourceVersion'> {
  return {
    ...rule,
    clusters: clusters.length > 0 ? clusters : null,
    effects: effects.length > 0 ? effects : null,
  };
}
