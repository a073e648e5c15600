import { setMaxListeners } from 'node:events';
import type { Reason } from '@taintdeck/scheduling';
import { Refusal } from '../connection/failures';
import type { Transport } from '../connection/transport';
import { readFingerprint } from '../api/fingerprint';
import { KubeError } from '../connection/kube-error';
import { fields, fieldsAt } from '../records/fields';
import type { WatchSettings } from './listener';
import { asKubeError, backoffSeconds, pause, unlessAborted } from './waiting';

interface LinkEvents {
  reconnect(): Promise<void>;
  /** The link came up or went down, or its pace changed. */
  changed(): void;
  probed(at: Date): void;
}

const longestBackoffSeconds = 5;
/** One late answer may be a lost packet, or a busy moment of our own. */
const slowness = { lateMs: 2000, answers: 2 };

/** Whether the API server answers, and whether it is still the same cluster. Every kind's reads pass through. */
export class Link {
  /** Why the cluster is unreachable. */
  error: KubeError | null = null;
  fingerprint: string | null = null;
  /** Counts reconnections. */
  session = 0;
  /** Counts the clusters that have answered at this address. */
  incarnation = 0;

  private verified = false;
  private lateAnswers = 0;
  private readonly waiting = new Set<{ resolve(): void; reject?(error: KubeError): void }>();
  private reads = manyListeners();
  private rest = new AbortController();
  private readonly stopping = manyListeners();

  constructor(
    private readonly transport: Transport,
    private readonly settings: WatchSettings,
    private readonly events: LinkEvents,
  ) {}

  /** Aborts when the cluster turns out to be unreachable or replaced, and on stop. */
  get signal(): AbortSignal {
    return this.reads.signal;
  }

  get slow(): boolean {
    return this.lateAnswers >= slowness.answers;
  }

  get stopped(): AbortSignal {
    return this.stopping.signal;
  }

  /** Waits through any outage, until reading is allowed or the link is stopped. */
  async ready(): Promise<void> {
    if (this.verified || this.stopped.aborted) return;
    await new Promise<void>((resolve) => this.waiting.add({ resolve }));
  }

  /** Like `ready`, but tries at once and fails with the next attempt. */
  async readyNow(): Promise<void> {
    if (this.stopped.aborted) throw asKubeError(this.stopped.reason);
    if (this.verified) return;
    if (this.error?.status === 429) throw this.error;
    this.rest.abort();
    await new Promise<void>((resolve, reject) => this.waiting.add({ resolve, reject }));
  }

  /** A connection of this session broke, so nothing more is read until the cluster is verified again. */
  suspect(session: number): void {
    if (session !== this.session || !this.verified) return;
    this.verified = false;
    this.rest.abort();
  }

  /** Like `ready`, but asks first who answers: a cluster can be replaced without any connection breaking. */
  async readyAsSameCluster(): Promise<void> {
    const { session, fingerprint } = this;
    if (this.verified && fingerprint !== null) {
      const answer = await this.read(3).catch(() => 'none');
      if (answer !== null && answer !== fingerprint) this.suspect(session);
    }
    await this.ready();
  }

  async run(): Promise<void> {
    let failures = 0;
    while (!this.stopped.aborted) {
      const wasVerified = this.verified;
      const startedAt = this.settings.now();
      const error = await (wasVerified ? this.probe() : this.verify()).then(() => null, asObjection);
      if (this.stopping.signal.aborted) return;
      this.rest = new AbortController();
      if (error === null) {
        failures = 0;
        if (!wasVerified) this.comeUp();
        else if (this.verified) this.events.probed(startedAt);
        if (this.verified) await pause(this.settings.probeSeconds, this.rest.signal);
        continue;
      }
      // One failed probe may be one bad connection; only a failed verification makes the cluster unreachable.
      if (wasVerified) this.verified = false;
      else this.goDown(error);
      const retryAfter = error instanceof Refusal ? error.retryAfterSeconds : 0;
      // Each try after a refused or missing credential may run a plugin.
      const longest = /unauthorized|plugin/.test(error.reason.code) ? 15 : longestBackoffSeconds;
      const backoff = wasVerified ? 0 : backoffSeconds(++failures, longest);
      await pause(Math.max(retryAfter, backoff), this.rest.signal);
    }
  }

  stop(): void {
    const stopped = new KubeError('kube_stopped');
    for (const controller of [this.stopping, this.reads, this.rest]) controller.abort(stopped);
    for (const waiter of this.waiting) {
      if (waiter.reject) waiter.reject(stopped);
      else waiter.resolve();
    }
    this.waiting.clear();
  }

  private async probe(): Promise<void> {
    const asked = performance.now();
    const fingerprint = await this.read();
    if (fingerprint !== null && fingerprint !== this.fingerprint) this.verified = false;
    const wasSlow = this.slow;
    this.lateAnswers = performance.now() - asked > slowness.lateMs ? this.lateAnswers + 1 : 0;
    if (this.slow !== wasSlow) this.events.changed();
  }

  private async verify(): Promise<void> {
    const fingerprint = await this.read();
    if (fingerprint !== null && this.fingerprint !== null && fingerprint !== this.fingerprint) {
      this.incarnation++;
      this.abortReads(new KubeError('kube_cluster_replaced'));
    }
    this.fingerprint = fingerprint ?? this.fingerprint;
    await unlessAborted(this.events.reconnect(), this.stopped);
  }

  private read(patience = 0): Promise<string | null> {
    const call = { silenceSeconds: this.settings.stallSeconds / 3, patience, signal: this.stopped };
    return unlessAborted(readFingerprint(this.transport, call), this.stopped);
  }

  private comeUp(): void {
    this.verified = true;
    this.error = null;
    this.session++;
    for (const waiter of this.waiting) waiter.resolve();
    this.waiting.clear();
    this.events.changed();
  }

  private goDown(error: KubeError): void {
    this.error = error;
    this.lateAnswers = 0;
    this.abortReads(error);
    for (const waiter of this.waiting) {
      if (!waiter.reject) continue;
      waiter.reject(error);
      this.waiting.delete(waiter);
    }
    this.events.changed();
  }

  private abortReads(reason: KubeError): void {
    this.reads.abort(reason);
    if (!this.stopped.aborted) this.reads = manyListeners();
  }
}

/** An owner that refuses the cluster may give a reason of its own. */
function asObjection(error: unknown): KubeError {
  const { code, params } = fieldsAt(error, 'reason');
  if (error instanceof KubeError || typeof code !== 'string') return asKubeError(error);
  return new KubeError(code, fields(params) as Reason['params']);
}

function manyListeners(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}
