import { Lane, type LaneSize } from './lane';

/** Of one token, one person's sessions or one anonymous address. All of a person's together get twice as much. */
export const laneSizes = {
  /** From a request's arrival to the end of its reply. It bounds the memory of bodies and replies. */
  requests: { atOnce: 24, waiting: 200 },
  /** Handlers, which outlive a request that is cut off, and of which a GraphQL query has many. */
  handlers: { atOnce: 24, waiting: 200 },
  /** Work that has just begun, and so may hold the event loop. */
  turns: { atOnce: 2, waiting: 200 },
  downloads: { atOnce: 2, waiting: 24 },
  streams: { atOnce: 64, waiting: 0 },
  sockets: { atOnce: 32, waiting: 0 },
} satisfies Record<string, LaneSize>;

type Lanes = Readonly<Record<keyof typeof laneSizes, Lane>>;

/** Work that takes longer is waiting for something, or runs in slices, and need not hold up the caller's next. */
export const turnMs = 200;

/** With the two that have the turn, a browser's six connections. */
const shortQueue = 4;

/**
 * How much of this replica a caller may use. It counts what is open and not what has been, so a script that
 * sends one request after another is never slowed.
 */
export class Share {
  readonly lanes: Lanes;

  /** A token cannot fill its owner's share alone, so the owner can still come and revoke it. */
  constructor(scale = 1, owner?: Share) {
    const lanes = Object.entries(laneSizes).map(([name, { atOnce, waiting }]) => [
      name,
      new Lane({ atOnce: atOnce * scale, waiting: waiting * scale }, owner?.lanes[name as keyof Lanes]),
    ]);
    this.lanes = Object.fromEntries(lanes) as Lanes;
  }

  /**
   * Others are served between any two turns. Their requests need a dozen rounds of the event loop, so behind a long
   * queue a turn also rests, for twice the time that it kept the loop busy.
   */
  inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const { handlers, turns } = this.lanes;
    return handlers.run(async () => {
      const leave = await turns.enter();
      const timer = setTimeout(leave, turnMs);
      const began = performance.eventLoopUtilization();
      try {
        return await work();
      } finally {
        clearTimeout(timer);
        // By then the reply has been written out too.
        setImmediate(() => {
          if (turns.waiting <= shortQueue) leave();
          else setTimeout(leave, 2 * performance.eventLoopUtilization(began).active);
        });
      }
    });
  }
}
