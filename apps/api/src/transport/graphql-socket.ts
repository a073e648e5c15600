import type { IncomingMessage, Server } from 'node:http';
import { finished, type Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { DomainError, type Exchange } from '@taintdeck/platform';
import type { Express, Request } from 'express';
import {
  execute,
  GraphQLError,
  subscribe,
  validate,
  type ExecutionResult,
  type ExecutionArgs,
  type GraphQLSchema,
} from 'graphql';
import type { Context, SubscribePayload } from 'graphql-ws';
import { useServer, type Extra } from 'graphql-ws/use/ws';
import { WebSocketServer, type WebSocket } from 'ws';
import { graphqlErrorOf, withoutQuotedInput } from './graphql-errors';
import type { GraphqlContext } from './graphql-field';
import { jsonLimit } from './input/json-body';
import { problemOf } from './problem';
import { parseWithinLimits } from './query-limits';
import { ReplyBudget } from './reply-budget';
import type { Share } from './shares/share';
import type { Shares } from './shares/shares';

const operationsPerSocket = 50;
const unreadBytesLimit = 32 * 1024 * 1024;
/** A reader that has stalled misses a ping, and is dropped. */
const pingMs = 12_000;
/** A socket rests after each message for longer than that took to parse. */
const bytesPerRestMs = 10_000;
const closeCodeTooMany = 4429;

type Connection = Context<Record<string, unknown> | undefined, Extra>;

/** A socket's place in a share: at first that of its upgrade request, then that of the token it names. */
interface Seat {
  readonly share: Share;
  readonly leave: () => void;
}

/** GraphQL over graphql-ws, under the same limits as over HTTP. `admit` throws to refuse. Returns how to stop. */
export function serveGraphqlSockets(
  server: Server,
  app: Express,
  { schema, shares }: { readonly schema: GraphQLSchema; readonly shares: Shares },
  admit: (request: Request) => void,
): () => void {
  const sockets = new WebSocketServer({
    noServer: true,
    path: '/graphql',
    maxPayload: jsonLimit.bytes,
    allowSynchronousEvents: false,
  });
  const seats = new WeakMap<IncomingMessage, Seat>();

  async function takeSeat(exchange: Exchange): Promise<void> {
    const { request } = exchange;
    const share = await shares.of(exchange);
    if (seats.get(request)?.share === share) return;
    const leave = await share.lanes.sockets.enter();
    seats.get(request)?.leave();
    seats.set(request, { share, leave });
    finished(request.socket, leave);
  }

  function shareOf(request: IncomingMessage): Share {
    const seat = seats.get(request);
    if (!seat) throw new Error('A socket was opened without a share.');
    return seat.share;
  }

  function pace(client: WebSocket, request: Request, bytes: number): void {
    if (client.bufferedAmount > unreadBytesLimit) {
      client.terminate();
      return;
    }
    client.pause();
    shareOf(request)
      .inTurn(() => sleep(bytes / bytesPerRestMs))
      .catch(() => client.close(closeCodeTooMany, 'too_many_requests'))
      .finally(() => client.resume());
  }

  useServer(
    {
      isProd: true,
      onConnect: (connection) =>
        takeSeat(exchangeOn(connection)).catch(() => {
          connection.extra.socket.close(closeCodeTooMany, 'too_many_requests');
          return false;
        }),
      onSubscribe: (connection, _id, payload) =>
        prepare(schema, connection, shareOf(connection.extra.request), payload),
      execute: (args) => asRequest(args, execute),
      subscribe: (args) => asRequest(args, subscribe),
      onNext: (_connection, _id, _payload, _args, { data, errors }) => ({
        data,
        errors: errors?.map((error) => withoutQuotedInput(error.toJSON())),
      }),
      onError: (_connection, _id, _payload, errors) =>
        errors.map((error) => withoutQuotedInput(error.toJSON())),
    },
    sockets,
    pingMs,
  );

  async function upgrade(request: Request, socket: Duplex, head: Buffer): Promise<void> {
    admit(request);
    await takeSeat({ request, response: null, authorization: request.headers.authorization });
    sockets.handleUpgrade(request, socket, head, (client) => {
      sockets.emit('connection', client, request);
      // ws closes with the right code by itself; graphql-ws would also print a stack trace for a caller's fault.
      client.removeAllListeners('error').on('error', () => undefined);
      client.on('message', (message: Buffer) => pace(client, request, message.length));
    });
  }

  server.on('upgrade', (incoming: IncomingMessage, socket: Duplex, head: Buffer) => {
    // As Express does for its own requests, so that `ip` and `host` follow the proxy setting.
    const request = Object.setPrototypeOf(incoming, app.request) as Request;
    socket.on('error', () => undefined);
    upgrade(request, socket, head).catch((error: unknown) => refuseUpgrade(socket, error, request));
  });
  return () => sockets.clients.forEach((client) => client.terminate());
}

function refuseUpgrade(socket: Duplex, error: unknown, request: Request): void {
  const problem = problemOf(error, { request, response: null, authorization: undefined });
  const head = [
    `HTTP/1.1 ${problem.status} ${problem.title}`,
    'connection: close',
    'content-type: application/problem+json',
    ...(problem.status === 429 ? [`retry-after: ${problem.params.seconds}`] : []),
  ];
  socket.end([...head, '', JSON.stringify(problem)].join('\r\n'), () => socket.destroy());
}

function exchangeOn({ connectionParams, extra }: Connection): Exchange {
  const request = extra.request as Request;
  const given = connectionParams?.authorization ?? connectionParams?.Authorization;
  return {
    request,
    response: null,
    authorization: typeof given === 'string' ? given : request.headers.authorization,
  };
}

function asRequest<Result>(
  args: ExecutionArgs,
  run: (args: ExecutionArgs) => Result | Promise<Result>,
): Promise<Result | ExecutionResult> {
  const { share, exchange, whenSent } = args.contextValue as GraphqlContext;
  return share.lanes.requests
    .enter()
    .then((leave) =>
      Promise.resolve(args)
        .then(run)
        .finally(() => whenSent(leave)),
    )
    .catch((error: unknown) => ({ errors: [graphqlErrorOf(problemOf(error, exchange))] }));
}

async function prepare(
  schema: GraphQLSchema,
  connection: Connection,
  share: Share,
  { query, variables, operationName }: SubscribePayload,
): Promise<ExecutionArgs | readonly GraphQLError[]> {
  const exchange: Exchange = { ...exchangeOn(connection), inTurn: (work) => share.inTurn(work) };
  try {
    if (Object.keys(connection.subscriptions).length > operationsPerSocket)
      throw new DomainError('too-often', 'too_many_operations', { limit: operationsPerSocket });
    return await share.inTurn(() => {
      const document = parseWithinLimits(query, variables ?? {});
      const errors = validate(schema, document);
      if (errors.length > 0) return errors.map((error) => coded(error, 'GRAPHQL_VALIDATION_FAILED'));
      // A ping is written after the reply, which graphql-ws sends before the event loop turns.
      const whenSent = (callback: () => void): void =>
        void setImmediate(() => connection.extra.socket.ping('', false, () => callback()));
      const contextValue: GraphqlContext = { exchange, share, budget: new ReplyBudget(), whenSent };
      return { schema, document, operationName, variableValues: variables, contextValue };
    });
  } catch (error) {
    if (error instanceof GraphQLError) return [coded(error, 'GRAPHQL_PARSE_FAILED')];
    return [graphqlErrorOf(problemOf(error, exchange))];
  }
}

/** With the code that Apollo gives it over HTTP. */
function coded({ message, source, positions }: GraphQLError, code: string): GraphQLError {
  return new GraphQLError(message, { source, positions, extensions: { code } });
}
