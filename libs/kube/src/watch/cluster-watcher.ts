import { recordKinds, sameValue } from '@taintdeck/scheduling';
import type { Connection } from '../connection/connection';
import { Transport } from '../connection/transport';
import { KubeError } from '../connection/kube-error';
import { defaultPageSize } from '../listing/list';
import { Interner } from '../records';
import { isSupporting } from '../api/resources';
import { KindAuditor } from './kind-auditor';
import { Link } from './link';
import type { WatchHealth, WatchListener, WatchOptions, WatchSettings } from './listener';
import { ServedVersions } from './served-versions';
import { catchUpSupporting } from './supporting-catch-up';
import { asKubeError } from './waiting';

/** Keeps a listener in step with one cluster, through any fault, from `start` until `stop`. */
export class ClusterWatcher {
  private readonly transport: Transport;
  private readonly link: Link;
  private readonly kinds: readonly KindAuditor[];
  /** Those that the cluster cannot be followed without, and the supporting ones. */
  private readonly main: readonly KindAuditor[];
  private readonly supporting: readonly KindAuditor[];
  private readonly now: () => Date;
  private running: Promise<unknown> | null = null;
  private reported: WatchHealth | null = null;

  constructor(
    connection: Connection,
    private readonly listener: WatchListener,
    options: WatchOptions = {},
  ) {
    this.now = options.now ?? ((): Date => new Date());
    const settings: WatchSettings = {
      repollSeconds: options.repollSeconds ?? 900,
      pollSeconds: options.pollSeconds ?? 15,
      discoverySeconds: options.discoverySeconds ?? 30,
      stallSeconds: options.stallSeconds ?? 30,
      probeSeconds: options.probeSeconds ?? 4,
      pageSize: options.pageSize ?? defaultPageSize,
      now: this.now,
      interner: options.interner ?? new Interner(),
      kinds: options.kinds ?? recordKinds,
    };
    const changed = (): void => this.report();
    this.transport = new Transport(connection);
    this.link = new Link(this.transport, settings, {
      changed,
      reconnect: async () => listener.onReconnect?.(),
      probed: (at) => {
        if (this.reported?.status === 'live') listener.onContact(at);
      },
    });
    const served = new ServedVersions(this.transport, settings);
    const context = { transport: this.transport, link: this.link, served, listener, settings, changed };
    this.kinds = settings.kinds.map((kind) => new KindAuditor(kind, context));
    this.main = this.kinds.filter(({ stream }) => !isSupporting(stream.kind));
    this.supporting = this.kinds.filter(({ stream }) => isSupporting(stream.kind));
  }

  start(): void {
    if (this.running) return;
    this.report();
    this.running = Promise.all([
      this.link.run(),
      ...this.kinds.flatMap((kind) => [kind.stream.run(), kind.run()]),
    ]);
  }

  /** Waits for deliveries that are under way. None begins afterwards. */
  async stop(): Promise<void> {
    this.link.stop();
    this.transport.close();
    await this.running;
  }

  /**
   * Resolves once the listener has, of every readable main kind, state no older than this call.
   * A supporting kind is left to its watch, unless there is a reason to doubt that.
   * `quick` does not wait the second that allows for an API server whose own cache of a large kind lags.
   */
  async catchUp({ quick = false } = {}): Promise<void> {
    if (!this.running) throw new KubeError('kube_stopped');
    for (let attempt = 1; ; attempt++) {
      await this.link.readyNow();
      const { signal, session } = this.link;
      const startedAt = this.now();
      try {
        const lapses = this.lapses();
        const gaps = await Promise.all(this.main.map((kind) => catchUpOrGap(kind, signal, quick)));
        if (gaps[0] && gaps.every(Boolean)) throw gaps[0];
        await catchUpSupporting(this.supporting, { watchesLag: this.lapses() > lapses, signal });
        if (this.reported?.status === 'live') this.listener.onContact(startedAt);
        return;
      } catch (thrown) {
        const error = asKubeError(signal.aborted ? signal.reason : thrown);
        if (attempt === 2 || !/^kube_(connection_|cluster_replaced)/.test(error.reason.code)) throw error;
        this.link.suspect(session);
      }
    }
  }

  private lapses(): number {
    return this.main.reduce((sum, { lapses }) => sum + lapses, 0);
  }

  private report(): void {
    if (this.link.stopped.aborted) return;
    if (this.link.error) for (const { stream } of this.kinds) stream.loaded = false;
    const health = this.health();
    if (sameValue(health, this.reported)) return;
    const becameLive = health.status === 'live' && this.reported?.status !== 'live';
    this.reported = health;
    this.listener.onHealth(health);
    if (becameLive) this.listener.onContact(this.now());
  }

  private health(): WatchHealth {
    const streams = this.kinds.map(({ stream }) => stream);
    const readable = streams.filter(({ gap }) => gap === null);
    const unreadable = streams.flatMap(({ kind, gap }) => (gap ? [{ kind, reason: gap.reason }] : []));
    const polling = readable.filter((stream) => stream.polling).map(({ kind }) => kind);
    const closed = this.main.every(({ stream }) => stream.gap !== null);
    const outage = this.link.error?.reason ?? (closed ? this.main[0]?.stream.gap?.reason : null);
    const { slow } = this.link;
    if (outage) return { status: 'unreachable', error: outage, unreadable, polling, slow };
    const error = streams.find(({ listenerError }) => listenerError)?.listenerError?.reason ?? null;
    const live = error === null && readable.every(({ loaded }) => loaded);
    return { status: live ? 'live' : 'syncing', error, unreadable, polling, slow };
  }
}

async function catchUpOrGap(
  kind: KindAuditor,
  signal: AbortSignal,
  quick: boolean,
): Promise<KubeError | null> {
  try {
    await kind.catchUp(signal, quick);
    return null;
  } catch (thrown) {
    const error = asKubeError(thrown);
    if (error.status === 403 || error.status === 404 || kind.stream.gap) return error;
    throw error;
  }
}
