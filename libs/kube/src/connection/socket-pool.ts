import type { Agent } from 'node:http';
import { createAgent } from './agent';

/** The kept-alive connections to one API server. */
export class SocketPool {
  #agent: Agent | null = null;
  #closed = false;

  /** Null once it is closed. */
  async agentFor(server: URL, proxyUrl: string | null, trusted: boolean): Promise<Agent | null> {
    if (!this.#agent) {
      const agent = await createAgent(server, proxyUrl, trusted);
      this.#agent ??= agent;
    }
    return this.#closed ? null : this.#agent;
  }

  /** Whatever silenced one connection has probably silenced the idle ones too. */
  dropIdle(): void {
    for (const socket of Object.values(this.#agent?.freeSockets ?? {}).flat()) socket?.destroy();
  }

  close(): void {
    this.#closed = true;
    this.#agent?.destroy();
  }
}
