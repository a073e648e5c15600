import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { dedicatePool, planInput } from '@taintdeck/contract';
import { Planner } from '@taintdeck/plans';
import { DomainError, Handles, type Call, type Reply } from '@taintdeck/platform';
import { parseTaintSpecs, pinningSnippet, tolerationsFor, type PoolRule } from '@taintdeck/scheduling';
import { RuleBook, type Amendment } from './rule-book';
import { RuleViews } from './rule-views';

/** Keeps a pool for one team: a plan makes it so, and a rule reports when it stops being so. */
@Injectable()
export class Dedications {
  constructor(
    private readonly book: RuleBook,
    private readonly views: RuleViews,
    private readonly planner: Planner,
  ) {}

  @Handles(dedicatePool)
  async dedicate({ actor, body: input }: Call<typeof dedicatePool>): Promise<Reply<typeof dedicatePool>> {
    const { name, reason, selector, taint, overwrite, strategy, workloads, ...clusterChoice } = input;
    const rule: PoolRule = { name, description: reason, ...clusterChoice, selector, carry: taint };
    // The same dedication can be asked for again, as after its plan went stale.
    const amendment: Amendment = (present) => {
      const before = present.get(name);
      if (before && !isDeepStrictEqual({ ...before, description: reason }, rule))
        throw new DomainError('conflict', 'rule_exists', { name });
      return { put: [before ?? rule] };
    };
    await this.book.rehearse(actor, amendment);
    const taints = parseTaintSpecs([taint]).add;
    if (taints.some(({ effect }) => effect === 'PreferNoSchedule'))
      throw new DomainError('invalid', 'dedication_needs_hard_taint');

    const body = planInput.parse({
      reason,
      strategy,
      taints: [{ ...clusterChoice, selector, specs: [taint], overwrite }],
      tolerations: workloads.map((workload) => ({
        ...clusterChoice,
        ...workload,
        add: tolerationsFor(taints),
      })),
    });
    const plan = await this.planner.create({ actor, params: {}, body });
    await this.book.amend(actor, amendment);
    return { plan, rule: await this.views.one(actor, name), pinning: pinningSnippet(selector) };
  }
}
