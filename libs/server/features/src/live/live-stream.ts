import { namespaceScopeOf } from '@taintdeck/access';
import type { LiveEvent } from '@taintdeck/contract';
import type { Actor, LiveEvents } from '@taintdeck/platform';

/** Repeats are merged while the reader is busy, so a slow one costs bounded memory. */
export async function* liveStream(
  live: LiveEvents,
  actor: Actor,
  signal: AbortSignal,
): AsyncGenerator<LiveEvent[]> {
  const waiting = new Map<string, LiveEvent>([['ready', { topic: 'ready', cluster: null }]]);
  let wake = (): void => undefined;
  signal.addEventListener('abort', () => wake(), { once: true });
  const stopListening = live.listen((event) => {
    if (event.cluster !== null && namespaceScopeOf(actor, event.cluster) === null) return;
    waiting.set(keyOf(event), event);
    wake();
  });
  try {
    while (!signal.aborted) {
      if (waiting.size === 0) await new Promise<void>((resolve) => (wake = resolve));
      const events = [...waiting.values()];
      waiting.clear();
      if (events.length > 0) yield events;
    }
  } finally {
    stopListening();
  }
}

function keyOf({ topic, cluster }: LiveEvent): string {
  return `${topic} ${cluster ?? ''}`;
}
