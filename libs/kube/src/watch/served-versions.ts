import type { RecordKind } from '@taintdeck/scheduling';
import type { Transport } from '../connection/transport';
import { Discovery } from '../api/discovery';
import { resources } from '../api/resources';
import type { WatchSettings } from './listener';
import { pause, unlessAborted } from './waiting';

/** The API versions of one watcher's kinds. Those that are not served look again together, in one request. */
export class ServedVersions {
  private readonly discovery: Discovery;
  private look: { readonly signal: AbortSignal; readonly due: Promise<void> } | null = null;

  constructor(
    transport: Transport,
    private readonly settings: WatchSettings,
  ) {
    this.discovery = new Discovery(transport);
  }

  mayLack(kind: RecordKind): boolean {
    return resources[kind].versions !== undefined;
  }

  versionOf(kind: RecordKind, signal: AbortSignal): Promise<string | null> {
    const call = { signal, silenceSeconds: this.settings.stallSeconds / 3 };
    return unlessAborted(this.discovery.versionOf(kind, call), signal);
  }

  nextLook(signal: AbortSignal): Promise<void> {
    if (this.look?.signal !== signal) {
      const due = pause(this.settings.discoverySeconds * (0.8 + Math.random() * 0.2), signal).then(() => {
        if (this.look?.due === due) this.look = null;
      });
      this.look = { signal, due };
    }
    return this.look.due;
  }
}
