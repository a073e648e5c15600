import { Injectable } from '@nestjs/common';
import type { Actor } from '@taintdeck/platform';
import { Database, storableJson, type Transaction } from '@taintdeck/store';

export interface AccessEvent {
  /** Such as `cluster.added` or `sign-in.failed`. */
  readonly action: string;
  /** The name of what was acted on. */
  readonly target?: string;
  /** Set where it concerns one cluster, so that it is hidden with that cluster. */
  readonly cluster?: string;
  /** Set with `cluster` where it concerns one namespace. */
  readonly namespace?: string;
  readonly outcome?: 'done' | 'refused';
  readonly address?: string;
  /** Never a secret. */
  readonly details?: object;
}

@Injectable()
export class AccessLog {
  constructor(private readonly database: Database) {}

  /** Pass the transaction that makes the change, so that neither is kept without the other. */
  async record(actor: Actor, event: AccessEvent, client: Transaction = this.database.prisma): Promise<void> {
    const { details = {}, outcome = 'done', ...rest } = JSON.parse(storableJson(event)) as AccessEvent;
    await client.accessEntry.create({
      data: {
        address: actor.address,
        ...rest,
        outcome,
        details,
        actorType: actor.type,
        actorId: actor.id,
        actorName: actor.name,
        actorOwner: actor.owner,
      },
    });
  }
}
