import { Readable } from 'node:stream';
import { Args, Context, Mutation, Query, Subscription } from '@nestjs/graphql';
import { apiPrefix, hasBody, type Operation } from '@taintdeck/contract';
import { callerOf, DomainError, parseInput, type Download, type Exchange } from '@taintdeck/platform';
import type { Endpoint, Invoke } from './endpoint';
import { graphqlErrorOf } from './graphql-errors';
import { problemOf } from './problem';
import { withoutNulls } from './read-input';
import { whileAllowed } from './while-allowed';

const downloadLimit = { characters: 16 * 1024 * 1024, label: '16 MiB' };

export function rootTypeOf({ transfer, method }: Operation): 'Query' | 'Mutation' | 'Subscription' {
  if (transfer === 'stream') return 'Subscription';
  return method === 'GET' ? 'Query' : 'Mutation';
}

export function graphqlField(operation: Operation, invoke: Invoke): Endpoint {
  async function method(this: object, args: Record<string, unknown>, exchange: Exchange): Promise<unknown> {
    const caller = callerOf(exchange);
    const ended = new AbortController();
    exchange.response?.once('close', () => ended.abort());
    const { input, file, ...params } = args;
    const reply = await invoke(this, {
      actor: caller.actor,
      params: parseInput(operation.params, withoutNulls(operation.params, params)),
      body: hasBody(operation)
        ? parseInput(operation.body, withoutNulls(operation.body, input ?? {}))
        : undefined,
      file: Readable.from(typeof file === 'string' ? [Buffer.from(file)] : []),
      signal: ended.signal,
      exchange,
    });
    if (operation.transfer === 'download') return textOf(operation, reply as Download);
    if (operation.transfer !== 'stream') return operation.output.parse(reply);
    const events = whileAllowed(operation, reply as AsyncIterable<unknown[]>, caller, ended);
    return subscriptionOf(events, ended, exchange);
  }
  const decorators = {
    Query: () => Query(operation.name),
    Mutation: () => Mutation(operation.name),
    Subscription: () => Subscription(operation.name, { resolve: (event: unknown) => event }),
  };
  return {
    method,
    decorators: [decorators[rootTypeOf(operation)]()],
    parameters: [Args(), Context('exchange')],
  };
}

async function textOf(operation: Operation, { chunks }: Download): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > downloadLimit.characters) {
      const params = { limit: downloadLimit.label, path: `${apiPrefix}${operation.path}` };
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
