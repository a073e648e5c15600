import { timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  adminTokenActor,
  anonymous,
  Config,
  systemActor,
  type Actor,
  type Exchange,
} from '@taintdeck/platform';
import { Database, Prisma } from '@taintdeck/store';
import { actorOf, actorOfUser, type UserWithGroups } from '../people/user-rights';
import { hashOf } from '../secrets/random-secret';
import { cookieOf, sessionCookie } from '../sessions/cookies';
import { actorOfToken } from '../tokens/token-rights';

const lastUsePrecisionMs = 60_000;

/** Nothing is cached, so a change of rights holds on every replica from the next request. */
@Injectable()
export class Authenticator {
  constructor(
    private readonly config: Config,
    private readonly database: Database,
  ) {}

  /** A bad token is never rescued by a cookie that came along with it. */
  async identify(exchange: Exchange): Promise<Actor> {
    const token = bearerTokenOf(exchange);
    const actor = await (token === undefined
      ? this.bySession(cookieOf(exchange.request, sessionCookie))
      : this.byToken(token));
    return { ...(actor ?? anonymous), address: exchange.request.ip?.replace(/^::ffff:/, '').slice(0, 64) };
  }

  /** With its present rights; null once disabled, removed, expired or revoked. Not for use inside a transaction. */
  async actorById(type: string, id: string): Promise<Actor | null> {
    const { prisma } = this.database;
    if (type === 'system') return systemActor;
    if (type === 'user') {
      const user = await prisma.user.findUnique({ where: { id, disabled: false } });
      return user && actorOfUser(prisma, user);
    }
    if (type !== 'token') return null;
    if (id === adminTokenActor.id) return this.config.adminToken === null ? null : adminTokenActor;
    const token = await prisma.apiToken.findUnique({ where: { id } });
    return token && actorOfToken(prisma, token);
  }

  private async bySession(secret: string | undefined): Promise<Actor | null> {
    if (secret === undefined) return null;
    const [user] = await this.database.prepared<UserWithGroups>(
      'session',
      Prisma.sql`
        SELECT u.id, u.name, u.grants, (
          SELECT COALESCE(json_agg(json_build_object('grants', g.grants) ORDER BY g.name), '[]')
          FROM user_groups g WHERE g.name = ANY (u.groups)
        ) AS groups
        FROM user_sessions s JOIN users u ON u.id = s.user_id
        WHERE s.secret_hash = ${hashOf(secret)} AND s.expires_at > ${new Date().toISOString()} AND NOT u.disabled`,
    );
    return user ? actorOf(user) : null;
  }

  private async byToken(secret: string): Promise<Actor | null> {
    const { prisma } = this.database;
    const { adminToken } = this.config;
    const secretHash = hashOf(secret);
    if (adminToken !== null && timingSafeEqual(Buffer.from(secretHash), Buffer.from(hashOf(adminToken))))
      return adminTokenActor;
    const token = await prisma.apiToken.findUnique({ where: { secretHash } });
    const actor = token && (await actorOfToken(prisma, token));
    if (actor && Date.now() - (token.lastUsedAt?.getTime() ?? 0) > lastUsePrecisionMs)
      await prisma.apiToken.updateMany({ where: { id: token.id }, data: { lastUsedAt: new Date() } });
    return actor;
  }
}

export function bearerTokenOf({ authorization = '' }: Exchange): string | undefined {
  return /^Bearer +(.+)$/i.exec(authorization)?.[1];
}
