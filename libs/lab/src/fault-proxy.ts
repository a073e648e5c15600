import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { freePort } from './free-port';

export interface FaultProxy {
  readonly port: number;
  /** As the `server` of a kubeconfig. */
  readonly url: string;
  /** How many connections are open. */
  readonly connections: number;
  /** Breaks every open connection. New ones work. */
  reset(): void;
  /** Passes no more bytes and closes nothing. With `existing`, new connections work, as after a NAT time-out. */
  stall(which?: 'all' | 'existing'): void;
  /** Breaks every open connection and stops listening. */
  refuse(): Promise<void>;
  /** Delays every chunk in both directions. */
  slow(delayMs: number): void;
  /** Breaks every open connection and leads new ones to another port. */
  retarget(port: number): void;
  /** Ends `stall`, `refuse` and `slow`. */
  heal(): Promise<void>;
  stop(): Promise<void>;
}

/** One direction of a connection. It holds one chunk at a time, so back-pressure reaches the sender. */
class Relay {
  private held: (() => void) | null = null;
  private stalled = false;

  constructor(from: Socket, to: Socket, delayMs: () => number) {
    let passed = Promise.resolve();
    const inTurn = (step: () => void): void => {
      passed = passed.then(() => this.cleared(delayMs())).then(step);
    };
    from.on('data', (chunk) => {
      from.pause();
      inTurn(() => to.write(chunk, () => from.resume()));
    });
    from.on('close', () => inTurn(() => to.destroySoon()));
    from.on('error', () => from.destroy());
  }

  stall(): void {
    this.stalled = true;
  }

  release(): void {
    this.stalled = false;
    this.held?.();
    this.held = null;
  }

  private async cleared(delayMs: number): Promise<void> {
    if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, delayMs));
    if (this.stalled) await new Promise<void>((resolve) => (this.held = resolve));
  }
}

/** A TCP proxy on loopback that misbehaves on request. TLS passes through it untouched. */
export async function startFaultProxy(targetPort: number): Promise<FaultProxy> {
  const port = await freePort();
  const state = { targetPort, delayMs: 0, stalled: false };
  const links = new Set<{ sockets: Socket[]; relays: Relay[] }>();

  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port: state.targetPort, noDelay: true });
    const delayMs = (): number => state.delayMs;
    const relays = [new Relay(client, upstream, delayMs), new Relay(upstream, client, delayMs)];
    const link = { sockets: [client, upstream], relays };
    links.add(link);
    if (state.stalled) for (const relay of relays) relay.stall();
    for (const socket of link.sockets) {
      socket.on('close', () => client.destroyed && upstream.destroyed && links.delete(link));
    }
  });
  const listen = async (): Promise<void> => {
    if (!server.listening) await once(server.listen(port, '127.0.0.1'), 'listening');
  };
  const reset = (): void => {
    for (const socket of [...links].flatMap((link) => link.sockets)) {
      if (socket.readyState === 'open') socket.resetAndDestroy();
      else socket.destroy();
    }
    links.clear();
  };
  const refuse = async (): Promise<void> => {
    const closed = new Promise((resolve) => server.close(resolve));
    reset();
    await closed;
  };

  await listen();
  return {
    port,
    url: `https://127.0.0.1:${port}`,
    get connections() {
      return links.size;
    },
    reset,
    refuse,
    stop: refuse,
    stall(which = 'all') {
      state.stalled = which === 'all';
      for (const { relays } of links) for (const relay of relays) relay.stall();
    },
    slow(delayMs) {
      state.delayMs = delayMs;
    },
    retarget(newPort) {
      state.targetPort = newPort;
      reset();
    },
    async heal() {
      state.stalled = false;
      state.delayMs = 0;
      for (const { relays } of links) for (const relay of relays) relay.release();
      await listen();
    },
  };
}
