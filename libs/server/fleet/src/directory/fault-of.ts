import { KubeError } from '@taintdeck/kube';
import { DomainError } from '@taintdeck/platform';
import type { Reason } from '@taintdeck/scheduling';

const ourOwnFaults = new Set(['cluster_lease_lost', 'database_unavailable', 'kube_stopped']);

/** The lease is on the move or the database is away, which says nothing about the cluster. */
export function isOurOwnFault(error: unknown): boolean {
  return (error instanceof KubeError || error instanceof DomainError) && ourOwnFaults.has(error.reason.code);
}

/** What is wrong with a cluster. Any other error is thrown on. */
export function faultOf(error: unknown): Reason {
  if ((error instanceof KubeError || error instanceof DomainError) && !isOurOwnFault(error))
    return error.reason;
  throw error;
}
