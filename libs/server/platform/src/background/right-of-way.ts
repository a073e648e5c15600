import type { RequestHandler } from 'express';

/** A read that takes longer is waiting for something else, perhaps for the very work that it holds up. */
const quickMs = 30;
/** However many reads come, background work keeps the rest of the time. */
const allowance = { share: 0.3, mostMs: 100 };

/** Lets background work stand aside for quick reads, which otherwise wait for a slice in each of their turns. */
export class RightOfWay {
  private reads = 0;
  private credit = { ms: allowance.mostMs, at: performance.now() };
  private clear: { readonly promise: Promise<void>; end(): void } | null = null;

  readonly track: RequestHandler = (request, response, next) => {
    if (request.method === 'GET') response.once('close', this.begin());
    next();
  };

  /** Returns how to say that the read has ended. */
  begin(): () => void {
    const timer = setTimeout(() => end(), quickMs);
    let ended = false;
    const end = (): void => {
      if (ended) return;
      ended = true;
      clearTimeout(timer);
      if (--this.reads === 0) this.clear?.end();
    };
    this.reads++;
    return end;
  }

  /** Undefined when there is nothing to wait for. */
  standAside(): Promise<void> | undefined {
    if (this.reads === 0) return undefined;
    if (this.clear) return this.clear.promise;
    const began = performance.now();
    const creditMs = Math.min(allowance.mostMs, this.credit.ms + (began - this.credit.at) * allowance.share);
    if (creditMs < quickMs) return undefined;
    let resolve = (): void => undefined;
    const promise = new Promise<void>((done) => (resolve = done));
    const timer = setTimeout(() => this.clear?.end(), creditMs);
    this.clear = {
      promise,
      end: () => {
        clearTimeout(timer);
        this.credit = { ms: creditMs - (performance.now() - began), at: began };
        this.clear = null;
        resolve();
      },
    };
    return promise;
  }
}

export const rightOfWay = new RightOfWay();
