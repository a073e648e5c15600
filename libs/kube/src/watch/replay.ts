import type { ClusterRecord, RecordKind } from '@taintdeck/scheduling';
import type { Call, Transport } from '../connection/transport';
import { KubeError } from '../connection/kube-error';
import { slim, type Interner } from '../records';
import { watchEvents } from './events';
import { isAtLeast } from './watch-position';

interface ReplayCall extends Pick<Call, 'signal' | 'silenceSeconds'> {
  readonly after: string;
  readonly upTo: string;
  readonly interner: Interner;
}

/**
 * The events between two versions, as far as the API server still has them, which is a few minutes.
 * A list follows in any case, so a refusal only ends them early.
 */
export async function* replay(
  transport: Transport,
  kind: RecordKind,
  { after, upTo, interner, ...call }: ReplayCall,
): AsyncGenerator<{ type: 'put' | 'delete'; record: ClusterRecord }> {
  try {
    for (let cursor = after, progressed = true; progressed && !isAtLeast(cursor, upTo);) {
      progressed = false;
      const events = watchEvents(transport, kind, { ...call, after: cursor, seconds: 1 });
      for await (const { type, version, object } of events) {
        if (!isAtLeast(upTo, version)) return;
        if (type === 'bookmark') continue;
        yield { type, record: slim(kind, object, interner) };
        if (version === upTo) return;
        cursor = version;
        progressed = true;
      }
    }
  } catch (error) {
    if (!(error instanceof KubeError) || call.signal?.aborted) throw error;
  }
}
