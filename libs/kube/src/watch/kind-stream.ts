import type { RecordKind } from '@taintdeck/scheduling';
import { Refusal } from '../connection/failures';
import type { Call, Transport } from '../connection/transport';
import { KubeError } from '../connection/kube-error';
import { currentVersion, listAll, type Listing } from '../listing/list';
import { slim } from '../records';
import { isSupporting } from '../api/resources';
import { watchEvents } from './events';
import { isAtLeast, WatchPosition } from './watch-position';
import type { Link } from './link';
import type { WatchListener, WatchSettings } from './listener';
import { replay } from './replay';
import type { ServedVersions } from './served-versions';
import { asKubeError, backoffSeconds, pause, unlessAborted } from './waiting';

export interface StreamContext {
  readonly transport: Transport;
  readonly link: Link;
  readonly served: ServedVersions;
  readonly listener: WatchListener;
  readonly settings: WatchSettings;
  readonly changed: () => void;
}

/** Someone waiting for the listener to have everything up to a version. */
interface Target {
  readonly version: string;
  readonly quick: boolean;
  reached(): void;
  failed(error: KubeError): void;
}

/** A restarting API server refuses briefly with almost any status, so one failure proves nothing. */
const failuresBeforeDegrading = 3;

/** Lists one kind and then watches it, for as long as the link runs. */
export class KindStream {
  readonly position: WatchPosition;
  /** False until the first list, and again after an outage or a 410 until it has caught up. */
  loaded = false;
  polling = false;
  /** Why the kind cannot be read. */
  gap: KubeError | null = null;
  /** Why the listener last refused a delivery. */
  listenerError: KubeError | null = null;

  /** Null for a custom resource that the cluster does not serve, and undefined until that is known. */
  private apiVersion: string | null | undefined;
  private failures = 0;
  private checked = { session: 0, incarnation: 0 };
  private readonly targets = new Set<Target>();
  /** The targets that the running watch was opened for. */
  private awaited: readonly Target[] = [];
  private interrupt: (() => void) | null = null;

  constructor(
    readonly kind: RecordKind,
    private readonly context: StreamContext,
    /** Called when the cluster may have been replaced without any sign of it. */
    private readonly doubt: () => void,
  ) {
    this.position = new WatchPosition(kind, context.listener);
  }

  async run(): Promise<void> {
    const { link } = this.context;
    for (;;) {
      await link.ready();
      if (link.stopped.aborted) return;
      const { signal, session } = link;
      try {
        this.apiVersion ??= await this.context.served.versionOf(this.kind, signal);
        if (this.apiVersion === null) await this.stayEmpty(signal);
        else {
          await this.prepare(signal);
          await this.watchOrPoll(signal);
        }
      } catch (error) {
        if (signal.aborted) this.restartAfter(asKubeError(signal.reason));
        else await this.recover(asKubeError(error), session, signal);
      }
    }
  }

  /** Whether its watch, as far as can be seen from here, brings each change as it happens. */
  get inStep(): boolean {
    const follows = this.apiVersion === null || this.position.cursor !== null;
    return follows && this.loaded && !this.polling && this.failures === 0;
  }

  async isServed(signal: AbortSignal): Promise<boolean> {
    if (this.apiVersion === undefined)
      this.apiVersion = await this.context.served.versionOf(this.kind, signal);
    return this.apiVersion !== null;
  }

  /** Calls the kind unreadable until it has shown itself to be in step again. */
  distrust(error: KubeError): void {
    this.gap = error;
    this.interrupt?.();
    this.context.changed();
  }

  list(signal: AbortSignal): Promise<Listing> {
    const { transport, settings } = this.context;
    const call = { ...this.call(signal), pageSize: settings.pageSize };
    return unlessAborted(listAll(transport, this.kind, settings.interner, call), signal);
  }

  currentVersion(signal: AbortSignal): Promise<string> {
    return unlessAborted(currentVersion(this.context.transport, this.kind, this.call(signal)), signal);
  }

  /**
   * Resolves once the listener has every event up to a version. Versions count all kinds together, so a quiet
   * kind may never reach one: then a fresh watch that stays open for a second and brings nothing is the proof.
   * The server sends what it already has at once, so `quick` is content with the first lull of that watch.
   */
  async reach(version: string, signal: AbortSignal, quick = false): Promise<void> {
    if (this.position.hasReached(version)) return;
    let target: Target | undefined;
    const arrival = new Promise<void>((reached, failed) =>
      this.targets.add((target = { version, quick, reached, failed })),
    );
    this.watchAfresh();
    await unlessAborted(arrival, signal).finally(() => target && this.targets.delete(target));
  }

  private call(signal: AbortSignal): Pick<Call, 'signal' | 'silenceSeconds'> & { apiVersion?: string } {
    const apiVersion = this.apiVersion ?? undefined;
    return { signal, apiVersion, silenceSeconds: this.context.settings.stallSeconds };
  }

  private async stayEmpty(signal: AbortSignal): Promise<void> {
    if (!this.loaded || this.gap || this.position.cursor !== null) {
      await this.position.replace({ records: [], version: '0' });
      this.position.forget();
      this.markLoaded();
    }
    this.markWatching();
    this.settle([...this.targets]);
    await this.context.served.nextLook(signal);
  }

  /** Leaves the position with a cursor that means something to the cluster that answers now. */
  private async prepare(signal: AbortSignal): Promise<void> {
    const { session, incarnation, fingerprint } = this.context.link;
    const { position } = this;
    if (incarnation !== this.checked.incarnation) position.forget();
    if (position.cursor !== null && (session !== this.checked.session || this.gap || !this.loaded)) {
      const cursor = position.cursor;
      const version = await this.currentVersion(signal);
      // After a restore from backup, a watch from the old cursor would wait in silence for the future.
      if (!isAtLeast(version, cursor)) position.forget();
      else {
        this.reach(version, signal).then(
          () => this.markLoaded(),
          () => undefined,
        );
        if (fingerprint === null) this.doubt();
      }
    }
    if (position.cursor === null) {
      // A supporting kind that is read again, or was just installed, does not take the cluster out of `live`.
      if (!isSupporting(this.kind)) this.loaded = false;
      this.context.changed();
      await this.relist(signal);
    }
    this.checked = { session, incarnation };
  }

  private async relist(signal: AbortSignal): Promise<void> {
    const listing = await this.list(signal);
    await unlessAborted(this.context.link.readyAsSameCluster(), signal);
    if (!this.polling) await this.replayUpTo(listing.version, signal);
    await this.position.replace(listing);
    this.listenerError = null;
    if (!signal.aborted) this.markLoaded();
    this.settle();
  }

  private async replayUpTo(upTo: string, signal: AbortSignal): Promise<void> {
    const { transport, listener, settings } = this.context;
    const after = listener.replayFrom?.(this.kind) ?? null;
    if (after === null) return;
    const call = { ...this.call(signal), after, upTo, interner: settings.interner };
    for await (const { type, record } of replay(transport, this.kind, call))
      await listener.onReplay?.(type, record);
  }

  private async watchOrPoll(signal: AbortSignal): Promise<void> {
    try {
      await this.watch(signal);
    } catch (error) {
      if (signal.aborted || !isWatchUnusable(error) || this.failures + 1 < failuresBeforeDegrading)
        throw error;
      this.polling = true;
      await this.relist(signal);
      if (this.targets.size > 0) return;
      await this.interruptibly(signal, (either) => pause(this.context.settings.pollSeconds, either));
    }
  }

  private async watch(signal: AbortSignal): Promise<void> {
    const { transport, settings } = this.context;
    const awaited = (this.awaited = [...this.targets]);
    const quick = awaited.filter((target) => target.quick);
    // The server ends each watch well within the allowed silence, which tells a quiet watch from a dead one.
    const usual = Math.max(1, Math.floor(settings.stallSeconds * (0.55 + Math.random() * 0.2)));
    const seconds = awaited.length > quick.length ? 1 : usual;

    const follow = async (cancel: AbortSignal): Promise<void> => {
      const startedAt = performance.now();
      const onLull = quick.length > 0 ? () => this.settle(quick) : undefined;
      const call = { ...this.call(cancel), after: this.position.cursor ?? '', seconds, onLull };
      let events = 0;
      for await (const { type, version, object } of watchEvents(transport, this.kind, call)) {
        if (cancel.aborted) return;
        if (type === 'bookmark') this.position.advance(version);
        else await this.position.apply(type, slim(this.kind, object, settings.interner));
        if (type !== 'bookmark') events++;
        this.markWatching();
        this.settle();
      }
      if (events > 0) return;
      if (performance.now() - startedAt < 900) throw new KubeError('kube_watch_ended', {}, 200);
      this.markWatching();
      this.settle(awaited);
    };
    await this.interruptibly(signal, follow).finally(() => (this.awaited = []));
  }

  /** Earlier callers are served first, or a stream of them could keep any watch from proving anything. */
  private watchAfresh(): void {
    if (this.targets.size > 0 && !this.awaited.some((target) => this.targets.has(target))) this.interrupt?.();
  }

  private async interruptibly(
    signal: AbortSignal,
    work: (either: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const either = new AbortController();
    const abort = (): void => either.abort();
    signal.throwIfAborted();
    signal.addEventListener('abort', abort);
    this.interrupt = abort;
    try {
      await work(either.signal);
    } catch (error) {
      if (!either.signal.aborted || !(error instanceof KubeError)) throw error;
    } finally {
      this.interrupt = null;
      signal.removeEventListener('abort', abort);
    }
    signal.throwIfAborted();
  }

  private async recover(error: KubeError, session: number, signal: AbortSignal): Promise<void> {
    const { link, settings, changed } = this.context;
    const supporting = isSupporting(this.kind);
    const refused = error.status === 403 || error.status === 404;
    // A supporting kind that cannot be read is tried again for ever, which is no restart.
    if (!(supporting && (refused || this.gap))) this.restartAfter(error);
    this.failures++;
    // A custom resource may have been removed, or be served at another version now.
    const mayBeGone = refused && this.context.served.mayLack(this.kind);
    if (mayBeGone) this.apiVersion = undefined;
    const fromListener = error.reason.code === 'kube_listener_failed';
    const linkFailed = !fromListener && (error.status === null || error.status === 401);
    const unlisted = !this.loaded || (supporting && this.position.cursor === null);
    const closed = refused && !(mayBeGone && error.status === 404);
    // One that hangs, as behind a dead conversion webhook, must not keep the whole cluster waiting.
    const hangs = supporting && error.reason.code === 'kube_timeout';
    const listRefused = (closed && (unlisted || this.polling)) || (hangs && unlisted);
    const persistent = this.failures >= failuresBeforeDegrading && (!linkFailed || unlisted);

    if (linkFailed && !hangs) link.suspect(session);
    if (error.status === 410) this.position.forget();
    if (fromListener) this.listenerError = error;
    else if (listRefused || persistent) this.gap = error;
    if (fromListener || this.gap) {
      for (const target of this.targets) target.failed(error);
      this.targets.clear();
    }
    changed();

    const backoff = backoffSeconds(this.failures, this.gap ? settings.pollSeconds : 4);
    await pause(Math.max(backoff, error instanceof Refusal ? error.retryAfterSeconds : 0), signal);
  }

  private restartAfter(error: KubeError): void {
    if (this.context.link.stopped.aborted) return;
    this.context.listener.onRestart?.(this.kind, error.status === 410 ? 'kube_expired' : error.reason.code);
  }

  private settle(proven: readonly Target[] = []): void {
    for (const target of this.targets) {
      if (!proven.includes(target) && !this.position.hasReached(target.version)) continue;
      this.targets.delete(target);
      target.reached();
    }
    this.watchAfresh();
  }

  private markLoaded(): void {
    this.loaded = true;
    this.gap = null;
    this.context.changed();
  }

  private markWatching(): void {
    if (this.failures === 0 && !this.polling && !this.listenerError) return;
    this.failures = 0;
    this.polling = false;
    this.listenerError = null;
    this.context.changed();
  }
}

/** Forbidden, unsupported, or swallowed by something on the way. Polling would not help a throttled server. */
function isWatchUnusable(error: unknown): boolean {
  if (!(error instanceof KubeError)) return false;
  return error.status === null
    ? error.reason.code === 'kube_timeout'
    : ![401, 410, 429].includes(error.status);
}
