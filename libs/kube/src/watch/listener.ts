import type { ClusterRecord, Reason, RecordKind } from '@taintdeck/scheduling';
import type { Interner } from '../records';

export interface WatchHealth {
  /** `live`: every readable kind is loaded. A cluster in which nothing may be read is `unreachable`. */
  readonly status: 'syncing' | 'live' | 'unreachable';
  readonly error: Reason | null;
  readonly unreadable: { readonly kind: RecordKind; readonly reason: Reason }[];
  readonly polling: RecordKind[];
  /** The API server answers, but takes seconds to. */
  readonly slow: boolean;
}

export const unreadHealth: WatchHealth = {
  status: 'syncing',
  error: null,
  unreadable: [],
  polling: [],
  slow: false,
};

/**
 * Calls about one kind come one at a time and in order, and a returned promise holds that kind back.
 * What `onList`, `onEvent` or `onReconnect` throws becomes the health's error, and the call is made again.
 */
export interface WatchListener {
  /**
   * The whole kind. `missedEvents` is false on a safety re-poll, and true whenever changes may have gone
   * unseen: on the first list, after a 410 or a replaced cluster, and on each poll of an unwatchable kind.
   */
  onList(kind: RecordKind, records: ClusterRecord[], missedEvents: boolean): void | Promise<void>;
  onEvent(kind: RecordKind, type: 'put' | 'delete', record: ClusterRecord): void | Promise<void>;
  /** Asked before each list that may have missed events: the last version of the kind that was dealt with. */
  replayFrom?(kind: RecordKind): string | null;
  /** What happened between that version and the list that comes next, where the API server remembers it. */
  onReplay?(type: 'put' | 'delete', record: ClusterRecord): void | Promise<void>;
  onHealth(health: WatchHealth): void;
  /** The cluster was just known to be in step. */
  onContact(at: Date): void;
  /** Awaited before anything is read, at the start and after any broken connection. */
  onReconnect?(): Promise<void>;
  /** `cause` is a reason's code. */
  onRestart?(kind: RecordKind, cause: string): void;
}

export interface WatchOptions {
  /** Between safety re-polls of a kind that is watched. */
  readonly repollSeconds?: number;
  /** Between lists of a kind that cannot be watched, and at most between tries of an unreadable one. */
  readonly pollSeconds?: number;
  /** Between looks for a custom resource that the cluster does not serve. */
  readonly discoverySeconds?: number;
  /** How long a connection may stay silent. */
  readonly stallSeconds?: number;
  readonly probeSeconds?: number;
  readonly pageSize?: number;
  /** What dates `onContact`. */
  readonly now?: () => Date;
  readonly interner?: Interner;
  readonly kinds?: readonly RecordKind[];
}

export type WatchSettings = Required<WatchOptions>;
