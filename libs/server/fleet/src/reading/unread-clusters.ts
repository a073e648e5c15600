import { DomainError } from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';

export interface UnreadCluster {
  readonly cluster: string;
  readonly reason: Reason;
}

/** In a view of the fleet, a cluster that cannot answer is named in `missing`, and the others still show. */
export async function orMissing<Result>(
  { name }: { readonly name: string },
  reading: Promise<Result>,
  missing: UnreadCluster[],
): Promise<Result | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof DomainError)) throw error;
    missing.push({ cluster: name, reason: error.reason });
    return undefined;
  }
}
