import { Injectable } from '@nestjs/common';
import { createToken, listTokens, revokeToken, updateToken, type ApiToken } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Tokens } from './tokens';

@Injectable()
export class TokenHandlers {
  constructor(private readonly tokens: Tokens) {}

  @Handles(listTokens)
  list({ actor, params }: Call<typeof listTokens>): Promise<Reply<typeof listTokens>> {
    return this.tokens.list(actor, params);
  }

  @Handles(createToken)
  create({ actor, body }: Call<typeof createToken>): Promise<Reply<typeof createToken>> {
    return this.tokens.create(actor, body);
  }

  @Handles(updateToken)
  update({ actor, params, body }: Call<typeof updateToken>): Promise<ApiToken> {
    return this.tokens.setGrants(actor, params, body.grants);
  }

  @Handles(revokeToken)
  revoke({ actor, params }: Call<typeof revokeToken>): Promise<ApiToken> {
    return this.tokens.revoke(actor, params.id);
  }
}
