import { request as plainRequest, type Agent, type ClientRequest, type IncomingMessage } from 'node:http';
import { request as secureRequest } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { KubeError } from './kube-error';
import { isProtobuf, protobufStatus } from '../protobuf/envelope';
import { fields, type Fields } from '../records/fields';
import { bareHost } from './address-guard';
import { tlsOptions } from './agent';
import type { Connection, Credentials } from './connection';
import { connectionFailure, Refusal } from './failures';
import { SocketPool } from './socket-pool';

export interface Call {
  readonly method?: 'GET' | 'POST' | 'PATCH';
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  readonly body?: { readonly type: string; readonly text: string };
  /** JSON unless given. */
  readonly accept?: string;
  /** How long the server may stay silent. Time that the caller spends on a chunk does not count. */
  readonly silenceSeconds?: number;
  /** How often to wait out a 429. */
  readonly patience?: number;
  readonly signal?: AbortSignal;
}

interface Reply {
  readonly response: IncomingMessage;
  readonly chunks: AsyncGenerator<Buffer>;
}

const defaultSilenceSeconds = 30;
const longestRetryAfterSeconds = 30;
const startLength = 1024;
const largestBody = 256 * 2 ** 20;

/** Requests to one API server over kept-alive connections. It follows no redirect and throws only KubeError. */
export class Transport {
  readonly sockets: SocketPool;
  private readonly requests = new Set<ClientRequest>();
  private closed = false;
  private secrets: readonly string[] = [];

  /** @param borrowed Another transport's connections to the same server, which closing this one leaves open. */
  constructor(
    private readonly connection: Connection,
    private readonly borrowed?: SocketPool,
  ) {
    this.sockets = borrowed ?? new SocketPool();
  }

  async json(call: Call): Promise<Fields> {
    return this.parse((await this.bytes(call)).toString());
  }

  /** @param onStart Sees the first bytes while the rest is still on its way. */
  async bytes(call: Call, onStart?: (start: Buffer) => void): Promise<Buffer> {
    return this.readAll(await this.open(call), onStart);
  }

  /** The body of a successful answer. Read it to its end, or leave the loop, to free the connection. */
  async open(call: Call): Promise<AsyncGenerator<Buffer>> {
    let patience = call.patience ?? 3;
    let mayRenew = true;
    for (;;) {
      const credentials = await this.connection.credentials();
      this.secrets = credentials.secrets;
      const { response, chunks } = await this.send(call, credentials);
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return chunks;

      const wait = Math.min(Number(response.headers['retry-after']) || 1, 3600);
      const refusal = this.refusal(status, statusIn(await this.readAll(chunks)), status === 429 ? wait : 0);
      if (status === 401) this.connection.discard(credentials);
      if (status === 401 && mayRenew && this.connection.trusted) mayRenew = false;
      else if (status === 429 && patience-- > 0 && wait <= longestRetryAfterSeconds) {
        await sleep(wait * (1000 + Math.random() * 250), null, { signal: call.signal }).catch(() => null);
      } else throw refusal;
    }
  }

  parse(text: string): Fields {
    const value = tryParse(text);
    if (typeof value !== 'object' || value === null) throw this.notKubernetes();
    return fields(value);
  }

  refusal(status: number, body: unknown, retryAfterSeconds = 0): Refusal {
    return new Refusal(status, body, this.secrets, retryAfterSeconds);
  }

  notKubernetes(): KubeError {
    return new KubeError('kube_not_an_api_server', { server: this.connection.server }, 200);
  }

  close(): void {
    this.closed = true;
    if (this.borrowed) for (const request of this.requests) request.destroy();
    else this.sockets.close();
  }

  private async send(call: Call, credentials: Credentials): Promise<Reply> {
    const { server, trusted } = this.connection;
    const seconds = call.silenceSeconds ?? defaultSilenceSeconds;
    let request: ClientRequest | undefined;
    let silence: KubeError | undefined;
    const failure = (error: unknown): KubeError => silence ?? connectionFailure(error, server);
    const awaitServer = (giveUp?: (error: KubeError) => void): NodeJS.Timeout =>
      setTimeout(() => {
        silence = new KubeError('kube_timeout', { server, seconds });
        request?.destroy(silence);
        this.sockets.dropIdle();
        giveUp?.(silence);
      }, seconds * 1000);

    let timer: NodeJS.Timeout | undefined;
    try {
      const url = new URL(server);
      const agent = await this.sockets.agentFor(url, credentials.proxyUrl, trusted);
      if (!agent || this.closed || call.signal?.aborted) throw new KubeError('kube_stopped');
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        timer = awaitServer(reject);
        request = this.start(url, agent, call, credentials).on('response', resolve).on('error', reject);
        request.end(call.body?.text);
      });
      return { response, chunks: readBody(response, awaitServer, failure) };
    } catch (error) {
      // The server may close an idle connection just as it is reused. Only what changes nothing is safe to repeat.
      const harmless = !call.body || call.query?.dryRun !== undefined;
      const repeatable =
        request?.reusedSocket && harmless && !silence && !this.closed && !call.signal?.aborted;
      if (!repeatable) throw failure(error);
    } finally {
      clearTimeout(timer);
    }
    this.sockets.dropIdle();
    return this.send(call, credentials);
  }

  private start(url: URL, agent: Agent, call: Call, credentials: Credentials): ClientRequest {
    const secure = url.protocol === 'https:';
    const loopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
    const query = call.query ? `?${new URLSearchParams(call.query).toString()}` : '';
    const request = (secure ? secureRequest : plainRequest)({
      ...tlsOptions(url, credentials),
      agent,
      host: bareHost(url.hostname),
      port: url.port,
      method: call.method ?? 'GET',
      path: url.pathname.replace(/\/$/, '') + call.path + query,
      signal: call.signal,
      headers: {
        // Credentials never cross a network in the clear.
        ...(secure || loopback ? credentials.headers : {}),
        ...(call.body && { 'content-type': call.body.type }),
        // A compressor on the way would hold a watch's events back.
        ...(!call.query?.watch && { 'accept-encoding': 'gzip' }),
        accept: call.accept ?? 'application/json',
        'user-agent': 'taintdeck',
      },
    });
    this.requests.add(request);
    return request.once('close', () => this.requests.delete(request));
  }

  private async readAll(chunks: AsyncGenerator<Buffer>, onStart?: (start: Buffer) => void): Promise<Buffer> {
    const parts: Buffer[] = [];
    let size = 0;
    for await (const chunk of chunks) {
      if (size < startLength && size + chunk.length >= startLength)
        onStart?.(Buffer.concat([...parts, chunk]));
      size += chunk.length;
      if (size > largestBody) throw this.notKubernetes();
      parts.push(chunk);
    }
    return Buffer.concat(parts, size);
  }
}

async function* readBody(
  response: IncomingMessage,
  awaitServer: () => NodeJS.Timeout,
  failure: (error: unknown) => KubeError,
): AsyncGenerator<Buffer> {
  const zipped = response.headers['content-encoding'] === 'gzip';
  const body: Readable = zipped
    ? pipeline(response, createGunzip({ chunkSize: 256 * 1024 }), () => undefined)
    : response;
  let timer = awaitServer();
  try {
    for await (const chunk of body) {
      clearTimeout(timer);
      yield chunk as Buffer;
      timer = awaitServer();
    }
  } catch (error) {
    throw failure(error);
  } finally {
    clearTimeout(timer);
  }
}

function statusIn(body: Buffer): unknown {
  return isProtobuf(body) ? protobufStatus(body) : tryParse(body.toString());
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
