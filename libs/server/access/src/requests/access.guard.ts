import { isDeepStrictEqual } from 'node:util';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { AccessRule } from '@taintdeck/contract';
import { Allows, Config, DomainError, exchangeOf, refuseForeignPage } from '@taintdeck/platform';
import { holdsRole, roleNames } from '../rights/namespace-scope';
import { Authenticator, bearerTokenOf } from './authenticator';

/** Stands before every route and resolver, and refuses one that declares no rule. */
@Injectable()
export class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
    private readonly config: Config,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const rule = this.reflector.get(Allows, context.getHandler()) as AccessRule | undefined;
    if (rule === undefined) throw new Error(`${context.getHandler().name} declares no access rule.`);
    const exchange = exchangeOf(context);
    // The root fields of a GraphQL query come here together, and share one look-up.
    const actor = await (exchange.identifying ??= this.authenticator
      .identify(exchange)
      .finally(() => delete exchange.identifying));
    exchange.caller = {
      actor,
      unchanged: async () => isDeepStrictEqual(await this.authenticator.identify(exchange), actor),
    };
    // Signing in counts too: another site must not be able to sign a browser in as someone else.
    if (!['GET', 'HEAD'].includes(exchange.request.method) && bearerTokenOf(exchange) === undefined)
      refuseForeignPage(exchange.request, this.config);
    if (rule === 'public') return true;
    if (actor.type === 'anonymous') throw new DomainError('unauthenticated', 'not_signed_in');
    if (rule === 'signed-in' || holdsRole(actor, rule)) return true;
    throw new DomainError('forbidden', 'role_required', { role: roleNames[rule] });
  }
}
