import { createHash, randomUUID } from 'node:crypto';
import type { Subject } from '@taintdeck/scheduling';
import { stringify } from 'safe-stable-stringify';
import { outsider, type Attribution } from './attribution';

/** A change before it has its place in the chain. Times are RFC 3339 in UTC, to the millisecond. */
export interface ChangeDraft extends Attribution {
  readonly id: string;
  readonly type: string;
  readonly subjectKind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly uid: string | null;
  /** Only where one version of one object is known to have made the change. */
  readonly resourceVersion: string | null;
  readonly pool: string | null;
  readonly before: unknown;
  readonly after: unknown;
  readonly keys: readonly string[];
  readonly effects: readonly string[];
  readonly earliestAt: string | null;
  readonly at: string;
  readonly fieldManager: string | null;
  readonly details: unknown;
  readonly refersTo: string | null;
}

export interface ChangeRecord extends ChangeDraft {
  readonly clusterId: string;
  readonly sequence: number;
}

export function draftChange(
  type: string,
  subject: Subject,
  fields: Pick<ChangeDraft, 'at'> & Partial<ChangeDraft>,
): ChangeDraft {
  return {
    id: randomUUID(),
    ...outsider,
    type,
    subjectKind: subject.kind,
    namespace: subject.namespace,
    name: subject.name,
    uid: null,
    resourceVersion: null,
    pool: null,
    before: null,
    after: null,
    keys: [],
    effects: [],
    earliestAt: null,
    fieldManager: null,
    details: null,
    refersTo: null,
    ...fields,
  };
}

/** Stored chains depend on this list and its order. A later column needs a new, marked way of hashing. */
const hashedFields = [
  'clusterId',
  'sequence',
  'id',
  'type',
  'subjectKind',
  'namespace',
  'name',
  'uid',
  'resourceVersion',
  'pool',
  'before',
  'after',
  'keys',
  'effects',
  'earliestAt',
  'at',
  'actorType',
  'actorId',
  'actorName',
  'fieldManager',
  'planId',
  'reason',
  'approver',
  'details',
  'refersTo',
] as const satisfies readonly (keyof ChangeRecord)[];

/** Object keys are sorted, because jsonb does not keep their order. */
export function hashOf(previousHash: string, record: ChangeRecord): string {
  const values = hashedFields.map((field) => record[field]);
  return createHash('sha256')
    .update(stringify([previousHash, ...values]))
    .digest('hex');
}
