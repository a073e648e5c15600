import { Injectable } from '@nestjs/common';
import {
  applyPoolRules,
  createPoolRule,
  dedicatePool,
  deletePoolRule,
  exportPoolRules,
  getPoolRuleFix,
  listPoolRules,
  updatePoolRule,
} from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Dedications } from './dedications';
import { RuleEdits } from './rule-edits';
import { RuleViews } from './rule-views';

@Injectable()
export class RulesHandlers {
  constructor(
    private readonly views: RuleViews,
    private readonly edits: RuleEdits,
    private readonly dedications: Dedications,
  ) {}

  @Handles(listPoolRules)
  list({ actor, params }: Call<typeof listPoolRules>): Promise<Reply<typeof listPoolRules>> {
    return this.views.list(actor, params);
  }

  @Handles(createPoolRule)
  create({ actor, body }: Call<typeof createPoolRule>): Promise<Reply<typeof createPoolRule>> {
    return this.edits.create(actor, body);
  }

  @Handles(updatePoolRule)
  update({ actor, params, body }: Call<typeof updatePoolRule>): Promise<Reply<typeof updatePoolRule>> {
    return this.edits.update(actor, params, body);
  }

  @Handles(deletePoolRule)
  remove({ actor, params }: Call<typeof deletePoolRule>): Promise<Reply<typeof deletePoolRule>> {
    return this.edits.remove(actor, params.name);
  }

  @Handles(getPoolRuleFix)
  fix({ actor, params }: Call<typeof getPoolRuleFix>): Promise<Reply<typeof getPoolRuleFix>> {
    return this.views.fix(actor, params.name);
  }

  @Handles(exportPoolRules)
  export({ actor }: Call<typeof exportPoolRules>): Promise<Reply<typeof exportPoolRules>> {
    return this.views.export(actor);
  }

  @Handles(applyPoolRules)
  apply({ actor, params, body }: Call<typeof applyPoolRules>): Promise<Reply<typeof applyPoolRules>> {
    return this.edits.apply(actor, params, body);
  }

  @Handles(dedicatePool)
  dedicate({ actor, body }: Call<typeof dedicatePool>): Promise<Reply<typeof dedicatePool>> {
    return this.dedications.dedicate(actor, body);
  }
}
