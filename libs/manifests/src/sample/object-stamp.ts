import { createHash } from 'node:crypto';
import type { KubernetesObject } from './blueprint';

const digest = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A stable stand-in for the random suffix that a controller would choose. */
export const suffixOf = (seed: string, length: number): string => digest(seed).slice(0, length);

interface Draft {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly [field: string]: unknown;
  };
  readonly [field: string]: unknown;
}

/** Adds what an API server would. UIDs depend only on names, so loading the fleet twice changes nothing. */
export class ObjectStamp {
  constructor(
    private readonly cluster: string,
    private readonly now: Date,
  ) {}

  minutesAgo(minutes: number): string {
    return new Date(this.now.getTime() - minutes * 60_000).toISOString().replace(/\.\d+Z$/, 'Z');
  }

  stored(apiVersion: string, kind: string, ageMinutes: number, draft: Draft): KubernetesObject {
    const { namespace, name } = draft.metadata;
    const uid = digest([this.cluster, kind, namespace, name].join('/')).replace(
      /^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/,
      '$1-$2-4$3-8$4-$5',
    );
    const creationTimestamp = this.minutesAgo(ageMinutes);
    return {
      apiVersion,
      kind,
      ...draft,
      metadata: { ...draft.metadata, uid, resourceVersion: '1', creationTimestamp },
    };
  }
}
