import type { IncomingMessage, Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { DomainError, type Exchange } from '@taintdeck/platform';
import type { Express, Request } from 'express';
import { GraphQLError, validate, type ExecutionArgs, type GraphQLSchema } from 'graphql';
import type { Context, SubscribePayload } from 'graphql-ws';
import { useServer, type Extra } from 'graphql-ws/use/ws';
import { WebSocketServer } from 'ws';
import { graphqlErrorOf, withoutQuotedInput } from './graphql-errors';
import { problemOf } from './problem';
import { parseWithinLimits } from './query-limits';
import { jsonLimit } from './read-input';

const operationsPerSocket = 50;
const unreadBytesLimit = 32 * 1024 * 1024;
/** A reader that has stalled misses a ping, and is dropped. */
const pingMs = 12_000;

type Connection = Context<Record<string, unknown> | undefined, Extra>;

/** GraphQL over graphql-ws, under the same limits as over HTTP. `admit` throws to refuse. Returns how to stop. */
export function serveGraphqlSockets(
  server: Server,
  app: Express,
  schema: GraphQLSchema,
  admit: (request: Request) => void,
): () => void {
  const sockets = new WebSocketServer({ noServer: true, path: '/graphql', maxPayload: jsonLimit.bytes });
  useServer(
    {
      isProd: true,
      onSubscribe: (connection, _id, payload) => prepare(schema, connection, payload),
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
  server.on('upgrade', (incoming: IncomingMessage, socket: Duplex, head: Buffer) => {
    // As Express does for its own requests, so that `ip` and `host` follow the proxy setting.
    const request = Object.setPrototypeOf(incoming, app.request) as Request;
    try {
      admit(request);
    } catch (error) {
      refuseUpgrade(socket, error, request);
      return;
    }
    sockets.handleUpgrade(request, socket, head, (client) => {
      sockets.emit('connection', client, request);
      // ws closes with the right code by itself; graphql-ws would also print a stack trace for a caller's fault.
      client.removeAllListeners('error').on('error', () => undefined);
      client.on('message', () => {
        if (client.bufferedAmount > unreadBytesLimit) client.terminate();
      });
    });
  });
  return () => sockets.clients.forEach((client) => client.terminate());
}

function refuseUpgrade(socket: Duplex, error: unknown, request: Request): void {
  const problem = problemOf(error, { request, response: null, authorization: undefined });
  const head = `HTTP/1.1 ${problem.status} ${problem.title}\r\nconnection: close\r\ncontent-type: application/problem+json`;
  socket
    .on('error', () => undefined)
    .end(`${head}\r\n\r\n${JSON.stringify(problem)}`, () => socket.destroy());
}

function prepare(
  schema: GraphQLSchema,
  { connectionParams, extra, subscriptions }: Connection,
  { query, variables, operationName }: SubscribePayload,
): ExecutionArgs | readonly GraphQLError[] {
  const request = extra.request as Request;
  const given = connectionParams?.authorization ?? connectionParams?.Authorization;
  const authorization = typeof given === 'string' ? given : request.headers.authorization;
  const exchange: Exchange = { request, response: null, authorization };
  try {
    if (Object.keys(subscriptions).length > operationsPerSocket)
      throw new DomainError('too-often', 'too_many_operations', { limit: operationsPerSocket });
    const document = parseWithinLimits(query, variables ?? {});
    const errors = validate(schema, document);
    if (errors.length > 0) return errors.map((error) => coded(error, 'GRAPHQL_VALIDATION_FAILED'));
    return { schema, document, operationName, variableValues: variables, contextValue: { exchange } };
  } catch (error) {
    if (error instanceof GraphQLError) return [coded(error, 'GRAPHQL_PARSE_FAILED')];
    return [graphqlErrorOf(problemOf(error, exchange))];
  }
}

/** With the code that Apollo gives it over HTTP. */
function coded({ message, source, positions }: GraphQLError, code: string): GraphQLError {
  return new GraphQLError(message, { source, positions, extensions: { code } });
}
