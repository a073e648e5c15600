import { Injectable } from '@nestjs/common';
import { poolRuleInput, type applyPoolRules, type BodyOf, type PoolRuleView } from '@taintdeck/contract';
import { ManifestError, readPoolRules } from '@taintdeck/manifests';
import { DomainError, parseInput, type Actor } from '@taintdeck/platform';
import type { PoolRule } from '@taintdeck/scheduling';
import { RuleBook, type Amendment, type RuleChanges } from './rule-book';
import { ruleSeenBy } from './rule-rights';
import { ruleNotFound, RuleViews } from './rule-views';

@Injectable()
export class RuleEdits {
  constructor(
    private readonly book: RuleBook,
    private readonly views: RuleViews,
  ) {}

  async create(actor: Actor, rule: PoolRule): Promise<PoolRuleView> {
    await this.book.amend(actor, (present) => {
      if (present.has(rule.name)) throw new DomainError('conflict', 'rule_exists', { name: rule.name });
      return { put: [rule] };
    });
    return this.views.one(actor, rule.name);
  }

  async update(actor: Actor, name: string, rule: PoolRule): Promise<PoolRuleView> {
    await this.book.amend(actor, (present) => {
      existing(actor, present, name);
      if (rule.name !== name) throw new DomainError('invalid', 'rule_renamed', { name });
      return { put: [rule] };
    });
    return this.views.one(actor, name);
  }

  async remove(actor: Actor, name: string): Promise<{ done: true }> {
    await this.book.amend(actor, (present) => ({ remove: [existing(actor, present, name)] }));
    return { done: true };
  }

  apply(actor: Actor, { yaml, prune, dryRun }: BodyOf<typeof applyPoolRules>): Promise<RuleChanges> {
    const put = rulesIn(yaml);
    const isPruned = (rule: PoolRule): boolean =>
      prune && ruleSeenBy(actor, rule) !== null && !put.some(({ name }) => name === rule.name);
    const amendment: Amendment = (present) => ({ put, remove: [...present.values()].filter(isPruned) });
    return dryRun ? this.book.rehearse(actor, amendment) : this.book.amend(actor, amendment);
  }
}

function existing(actor: Actor, present: ReadonlyMap<string, PoolRule>, name: string): PoolRule {
  const rule = present.get(name);
  if (!rule || !ruleSeenBy(actor, rule)) throw ruleNotFound(name);
  return rule;
}

function rulesIn(yaml: string): PoolRule[] {
  try {
    return readPoolRules('YAML', yaml).map((rule) => parseInput(poolRuleInput, rule));
  } catch (error) {
    throw error instanceof ManifestError ? new DomainError('invalid', error.reason) : error;
  }
}
