import { Injectable } from '@nestjs/common';
import {
  poolRuleInput,
  type applyPoolRules,
  type BodyOf,
  type DraftOf,
  type ParamsOf,
  type PoolRuleView,
  type updatePoolRule,
} from '@taintdeck/contract';
import { ManifestError, readPoolRules } from '@taintdeck/manifests';
import { DomainError, parseInput, refuseStale, versionOf, type Actor } from '@taintdeck/platform';
import type { PoolRule } from '@taintdeck/scheduling';
import { RuleBook, type Amendment } from './rule-book';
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

  async update(
    actor: Actor,
    { name, resourceVersion }: ParamsOf<typeof updatePoolRule>,
    rule: PoolRule,
  ): Promise<PoolRuleView> {
    await this.book.amend(actor, (present) => {
      refuseStale(resourceVersion, ruleSeenBy(actor, existing(actor, present, name)));
      if (rule.name !== name) throw new DomainError('invalid', 'rule_renamed', { name });
      return { put: [rule] };
    });
    return this.views.one(actor, name);
  }

  async remove(actor: Actor, name: string): Promise<{ done: true }> {
    await this.book.amend(actor, (present) => ({ remove: [existing(actor, present, name)] }));
    return { done: true };
  }

  async apply(
    actor: Actor,
    params: ParamsOf<typeof applyPoolRules>,
    { yaml, prune, dryRun }: BodyOf<typeof applyPoolRules>,
  ): Promise<DraftOf<typeof applyPoolRules>> {
    const put = rulesIn(yaml);
    const isPruned = (rule: PoolRule): boolean =>
      prune && ruleSeenBy(actor, rule) !== null && !put.some(({ name }) => name === rule.name);
    let resourceVersion = '';
    const amendment: Amendment = (present) => {
      const seen = [...present.values()].flatMap((rule) => ruleSeenBy(actor, rule) ?? []);
      refuseStale(params.resourceVersion, seen);
      resourceVersion = versionOf(seen);
      return { put, remove: [...present.values()].filter(isPruned) };
    };
    const changes = await (dryRun ? this.book.rehearse(actor, amendment) : this.book.amend(actor, amendment));
    return { ...changes, resourceVersion };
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
