import { finished } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Authenticator, hashOf, networkOf } from '@taintdeck/access';
import { anonymous, httpExchange, type Actor, type Exchange } from '@taintdeck/platform';
import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import type { Lane } from './lane';
import { Share } from './share';

const mostCallers = 5000;

/** Finds whose share a request is taken from. It grants nothing: the access guard identifies the caller afresh. */
@Injectable()
export class Shares {
  private readonly shares = new LRUCache<string, Share>({ max: mostCallers });
  /** Identifying is itself work, so a caller who floods must be recognised without it. */
  private readonly actors = new LRUCache<string, Actor>({ max: mostCallers });

  constructor(private readonly authenticator: Authenticator) {}

  /** `strangers` keeps one kind of anonymous caller apart from others at the same address. */
  async of(exchange: Exchange, strangers = 'anonymous'): Promise<Share> {
    const network = networkOf(exchange.request.ip ?? '');
    const credentials = credentialsOf(exchange);
    const actor =
      credentials === null
        ? anonymous
        : (this.actors.get(credentials) ??
          (await this.named(`unidentified ${network}`).inTurn(() => this.identify(exchange, credentials))));
    if (actor.type === 'anonymous') return this.named(`${strangers} ${network}`);
    const person = this.named(`person ${actor.principalId}`, () => new Share(2));
    return this.named(`${actor.type} ${actor.id}`, () => new Share(1, person));
  }

  /** Takes a place until the reply has ended, and keeps the share for `shareOf`. */
  async admit(
    request: Request,
    response: Response,
    lane: keyof Share['lanes'],
    strangers?: string,
  ): Promise<void> {
    const exchange = httpExchange(request, response);
    const share = await this.of(exchange, strangers);
    response.locals.share = share;
    exchange.inTurn = (work) => share.inTurn(work);
    await holdUntilSent(share.lanes[lane], response);
    response.once('close', () => {
      // A token that has been revoked no longer draws on its owner's share.
      if (exchange.caller?.actor.type === 'anonymous') this.actors.delete(credentialsOf(exchange) ?? '');
    });
  }

  private async identify(exchange: Exchange, credentials: string): Promise<Actor> {
    // The guard meets the same failure, and reports it.
    const actor =
      this.actors.get(credentials) ??
      (await this.authenticator.identify(exchange).then(
        (found) => found.actor,
        () => anonymous,
      ));
    if (actor.type !== 'anonymous') this.actors.set(credentials, actor);
    return actor;
  }

  private named(name: string, make = (): Share => new Share()): Share {
    const share = this.shares.get(name) ?? make();
    this.shares.set(name, share);
    return share;
  }
}

export function shareOf(response: Response): Share {
  return response.locals.share as Share;
}

export async function holdUntilSent(lane: Lane, response: Response): Promise<void> {
  whenSent(response, await lane.enter());
}

export function whenSent(response: Response, leave: () => void): void {
  // A pipelined request hears nothing when its connection ends. `finished` also tells of an end that is past.
  const stopListening = finished(response.req.socket, leave);
  finished(response, () => {
    stopListening();
    leave();
  });
}

function credentialsOf({ authorization, request }: Exchange): string | null {
  const { cookie } = request.headers;
  return (authorization ?? cookie) === undefined ? null : hashOf(JSON.stringify([authorization, cookie]));
}
