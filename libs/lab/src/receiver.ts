import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** Every receiver's address holds it, to find one wherever it leaks. */
export const receiverSecret = 'T0-B0-s3cr3t-of-the-address';

interface Received {
  readonly headers: Record<string, string>;
  readonly body: string;
  readonly at: number;
}

export interface Receiver {
  readonly url: string;
  readonly requests: (Received & { readonly status: number | undefined })[];
  /** Replace it to answer otherwise. Null leaves the request hanging. */
  reply: (request: Received) => { status: number; headers?: Record<string, string>; body?: string } | null;
  stop(): void;
}

/** Takes webhooks on loopback. */
export async function startReceiver(): Promise<Receiver> {
  const take = async (incoming: IncomingMessage, response: ServerResponse): Promise<void> => {
    const body = await text(incoming);
    const request = { headers: incoming.headers as Record<string, string>, body, at: Date.now() };
    const reply = receiver.reply(request);
    receiver.requests.push({ ...request, status: reply?.status });
    if (reply) response.writeHead(reply.status, reply.headers).end(reply.body);
  };
  const server = createServer(
    (incoming, response) => void take(incoming, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const receiver: Receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${receiverSecret}`,
    requests: [],
    reply: () => ({ status: 200, body: 'ok' }),
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}
