import type { RecordKind } from '@taintdeck/scheduling';
import { KindStream, type StreamContext } from './kind-stream';
import { asKubeError, pause, unlessAborted } from './waiting';

/** An event reaches a healthy watch within milliseconds. */
const graceSeconds = 0.1;

/** Checks one kind's watch against fresh lists: at an interval as a safety net, and when a caller asks. */
export class KindAuditor {
  readonly stream: KindStream;
  /** Counts the times that a list showed something which the watch had not brought in good time. */
  lapses = 0;
  private rest = new AbortController();

  constructor(
    kind: RecordKind,
    private readonly context: StreamContext,
  ) {
    this.stream = new KindStream(kind, context, () => this.rest.abort());
    context.link.stopped.addEventListener('abort', () => this.rest.abort());
  }

  async run(): Promise<void> {
    const { link, settings, listener } = this.context;
    const { stream } = this;
    for (let seconds = settings.repollSeconds; !link.stopped.aborted;) {
      await pause(seconds * (1 + Math.random() * 0.2), this.rest.signal);
      await link.ready();
      this.rest = new AbortController();
      const { signal, session } = link;
      seconds = settings.repollSeconds;
      if (signal.aborted || stream.position.cursor === null || stream.polling || stream.gap) continue;
      await this.audit(signal, true).catch((thrown: unknown) => {
        if (link.stopped.aborted) return;
        const error = asKubeError(thrown);
        if (error.reason.code === 'kube_listener_failed') stream.listenerError = error;
        else if (error.status === null) link.suspect(session);
        this.context.changed();
        listener.onRestart?.(stream.kind, error.reason.code);
        seconds = Math.min(settings.repollSeconds, settings.pollSeconds);
      });
    }
  }

  /** A small kind is compared outright, which is quicker than waiting for a quiet watch. */
  async catchUp(signal: AbortSignal, quick = false): Promise<void> {
    const { stream } = this;
    if (!(await stream.isServed(signal))) return stream.loaded ? undefined : stream.reach('0', signal);
    const comparable =
      stream.loaded && !stream.polling && stream.position.size <= this.context.settings.pageSize;
    if (comparable && (await this.audit(signal, false))) return;
    await stream.reach(await stream.currentVersion(signal), signal, quick);
  }

  /**
   * The watch keeps running meanwhile, and gets the first chance to explain any difference, because it has
   * each change where a list has only their sum. False when another list made this one useless.
   */
  private async audit(signal: AbortSignal, deliverIfEqual: boolean): Promise<boolean> {
    const { stream } = this;
    const comparison = stream.position.beginComparison();
    try {
      const listing = await stream.list(signal);
      if (comparison.differs(listing)) {
        await Promise.all([
          pause(graceSeconds, signal),
          unlessAborted(this.context.link.readyAsSameCluster(), signal),
        ]);
        if (comparison.differs(listing)) {
          this.lapses++;
          await stream.reach(listing.version, signal);
        }
      }
      signal.throwIfAborted();
      await comparison.deliver(listing, deliverIfEqual);
      return !comparison.outdated;
    } finally {
      comparison.end();
    }
  }
}
