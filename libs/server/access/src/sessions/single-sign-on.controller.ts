import { Controller, Get, Req, Res } from '@nestjs/common';
import { apiPrefix, type ReasonCode } from '@taintdeck/contract';
import {
  Allows,
  callerOf,
  Config,
  DomainError,
  httpExchange,
  log,
  ownOrigin,
  SecretBox,
} from '@taintdeck/platform';
import type { CookieOptions, Request, Response } from 'express';
import { RefusalLog } from '../log/refusal-log';
import { ExternalUsers } from '../sso/external-users';
import { IdentityProvider, singleSignOnPath, type Challenge } from '../sso/identity-provider';
import { cookieOf, cookieOptions } from './cookies';
import { Sessions } from './sessions';

const path = `${apiPrefix}${singleSignOnPath}`;
const attemptCookie = 'taintdeck_sso';
const attemptMs = 600_000;

/** Travels sealed in a cookie, so that any replica can finish what another began. */
interface Attempt extends Challenge {
  readonly next: string;
  readonly expiresAt: number;
}

@Controller(path)
export class SingleSignOnController {
  constructor(
    private readonly config: Config,
    private readonly secrets: SecretBox,
    private readonly provider: IdentityProvider,
    private readonly users: ExternalUsers,
    private readonly sessions: Sessions,
    private readonly refusals: RefusalLog,
  ) {}

  @Get()
  @Allows('public')
  async begin(@Req() request: Request, @Res() response: Response): Promise<void> {
    if (!this.provider.isSetUp) throw new DomainError('not-found', 'sso_not_set_up');
    const begun = await this.provider.begin(this.callbackUrl(request)).catch(logged);
    if (!begun) return this.fail(request, response, 'sso_unreachable');
    const attempt: Attempt = {
      ...begun.challenge,
      next: localPath(request.query.next),
      expiresAt: Date.now() + attemptMs,
    };
    const sealed = this.secrets.seal(JSON.stringify(attempt), attemptCookie);
    response
      .cookie(attemptCookie, sealed, { ...this.cookieOptions(request), maxAge: attemptMs })
      .redirect(begun.url);
  }

  @Get('callback')
  @Allows('public')
  async finish(@Req() request: Request, @Res() response: Response): Promise<void> {
    const opened = this.secrets.open(cookieOf(request, attemptCookie) ?? '', attemptCookie);
    const attempt = opened === null ? null : (JSON.parse(opened) as Attempt);
    response.clearCookie(attemptCookie, this.cookieOptions(request));
    if (!attempt || attempt.expiresAt < Date.now()) return this.fail(request, response, 'sso_expired');

    const callback = new URL(this.callbackUrl(request));
    callback.search = new URL(request.originalUrl, callback).search;
    const identity = await this.provider.finish(callback, attempt).catch(logged);
    if (!identity) return this.fail(request, response, 'sso_refused');
    const user = await this.users.upsert(identity);
    if (user.disabled) return this.fail(request, response, 'sso_user_disabled', user.name);
    await this.sessions.start(httpExchange(request, response), user);
    response.redirect(attempt.next);
  }

  private async fail(
    request: Request,
    response: Response,
    cause: ReasonCode,
    target?: string,
  ): Promise<void> {
    const { actor } = callerOf(httpExchange(request, response));
    await this.refusals.record(actor, { action: 'sign-in.failed', target, details: { cause } });
    response.redirect(`/sign-in?error=${cause}`);
  }

  private callbackUrl(request: Request): string {
    return `${ownOrigin(request, this.config)}${path}/callback`;
  }

  /** Lax, because the browser comes back from another site. */
  private cookieOptions(request: Request): CookieOptions {
    return { ...cookieOptions(request, this.config), sameSite: 'lax', path };
  }
}

/** Browsers read `//host` and `/\host` as other sites, and drop tabs and line breaks before they look. */
function localPath(next: unknown): string {
  return typeof next === 'string' && /^\/(?![/\\])[!-~]{0,1500}$/.test(next) ? next : '/';
}

function logged(error: unknown): null {
  const { error: answer, cause } = error as { error?: unknown; cause?: unknown };
  log.warn(
    { err: error, answer, cause: cause instanceof Error ? cause.message : undefined },
    'single sign-on failed',
  );
  return null;
}
