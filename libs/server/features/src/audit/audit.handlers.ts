import { Injectable } from '@nestjs/common';
import { getAuditWebhook, issueAuditToken, receiveAuditEvents, revokeAuditTokens } from '@taintdeck/contract';
import { Config, Handles, ownOrigin, type Call, type Reply } from '@taintdeck/platform';
import { AuditReceiver } from './audit-receiver';
import { AuditWebhooks } from './audit-webhooks';

@Injectable()
export class AuditHandlers {
  constructor(
    private readonly webhooks: AuditWebhooks,
    private readonly receiver: AuditReceiver,
    private readonly config: Config,
  ) {}

  @Handles(getAuditWebhook)
  get({ actor, params, exchange }: Call<typeof getAuditWebhook>): Promise<Reply<typeof getAuditWebhook>> {
    return this.webhooks.get(actor, params.name, ownOrigin(exchange.request, this.config));
  }

  @Handles(issueAuditToken)
  issue({ actor, params, exchange }: Call<typeof issueAuditToken>): Promise<Reply<typeof issueAuditToken>> {
    return this.webhooks.issue(actor, params.name, ownOrigin(exchange.request, this.config));
  }

  @Handles(revokeAuditTokens)
  revoke({
    actor,
    params,
    exchange,
  }: Call<typeof revokeAuditTokens>): Promise<Reply<typeof revokeAuditTokens>> {
    return this.webhooks.revoke(actor, params.name, ownOrigin(exchange.request, this.config));
  }

  @Handles(receiveAuditEvents)
  receive({
    params,
    exchange,
    file,
  }: Call<typeof receiveAuditEvents>): Promise<Reply<typeof receiveAuditEvents>> {
    return this.receiver.receive(params.clusterId, exchange.authorization, file);
  }
}
