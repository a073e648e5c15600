import { Readable } from 'node:stream';
import { Args, Context, Info, Mutation, Query, Subscription } from '@nestjs/graphql';
import { apiPrefix, type Operation } from '@taintdeck/contract';
import { callerOf, DomainError, type Download, type Exchange } from '@taintdeck/platform';
import type { GraphQLResolveInfo } from 'graphql';
import type { Endpoint, Invoke } from './endpoint';
import { graphqlErrorOf } from './graphql-errors';
import { graphqlInput } from './input/graphql-input';
import { problemOf } from './problem';
import type { ReplyBudget } from './reply-budget';
import type { Share } from './shares/share';
import { chunksWhileAllowed, whileAllowed } from './while-allowed';

export interface GraphqlContext {
  readonly exchange: Exchange;
  readonly share: Share;
  readonly budget: ReplyBudget;
  /** Calls back once the reply has left this process, or its reader has gone. */
  readonly whenSent: (callback: () => void) => void;
}

const exportLimit = { characters: 16 * 1024 * 1024, label: '16 MiB' };

export function rootTypeOf({ transfer, method }: Operation): 'Query' | 'Mutation' | 'Subscription' {
  if (transfer === 'stream') return 'Subscription';
  return method === 'GET' ? 'Query' : 'Mutation';
}

export function graphqlField(operation: Operation, invoke: Invoke): Endpoint {
  async function method(
    this: object,
    args: Record<string, unknown>,
    { exchange, share, budget, whenSent }: GraphqlContext,
    info: GraphQLResolveInfo,
  ): Promise<unknown> {
    const caller = callerOf(exchange);
    const ended = new AbortController();
    exchange.response?.once('close', () => ended.abort());
    const answer = (): Promise<unknown> =>
      share.inTurn(() => {
        budget.refuseIfSpent();
        const file = Readable.from(typeof args.file === 'string' ? [Buffer.from(args.file)] : []);
        const input = graphqlInput(operation, args);
        return invoke(this, { ...input, actor: caller.actor, file, signal: ended.signal, exchange });
      });
    if (operation.transfer === 'stream') {
      const batches = (await answer()) as AsyncIterable<unknown[]>;
      ended.signal.addEventListener('abort', await share.lanes.streams.enter());
      return subscriptionOf(whileAllowed(operation, batches, caller, ended), ended, exchange);
    }
    if (operation.transfer === 'download') {
      const leave = await share.lanes.downloads.enter();
      return answer()
        .then((file) => textOf(operation, chunksWhileAllowed(file as Download, caller)))
        .finally(() => whenSent(leave));
    }
    const result = operation.output.parse(await answer());
    budget.spend(result, info);
    return result;
  }
  const decorators = {
    Query: () => Query(operation.name),
    Mutation: () => Mutation(operation.name),
    Subscription: () => Subscription(operation.name, { resolve: (event: unknown) => event }),
  };
  return {
    method,
    decorators: [decorators[rootTypeOf(operation)]()],
    parameters: [Args(), Context(), Info()],
  };
}

async function textOf(operation: Operation, chunks: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > exportLimit.characters) {
      const params = { limit: exportLimit.label, path: `${apiPrefix}${operation.path}` };
      throw new DomainError('too-large', 'download_too_large', params);
    }
  }
  return text;
}

function subscriptionOf(
  events: AsyncGenerator,
  ended: AbortController,
  exchange: Exchange,
): AsyncIterableIterator<unknown> {
  return {
    // The exception filter sees only the start of a subscription.
    next: () =>
      events.next().catch((error: unknown) => Promise.reject(graphqlErrorOf(problemOf(error, exchange)))),
    // A generator that is waiting for its next event cannot be returned from until it is woken.
    return: () => {
      ended.abort();
      return events.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
