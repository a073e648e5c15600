import { useSyncExternalStore } from 'react';

function onHashChange(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/**
 * The secret of a one-time link. Pasting a newer link into the same tab changes only the fragment and loads
 * nothing, so a page gives the token to its form as `key`: nothing of the earlier link may stay.
 */
export function useLinkToken(): string {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  return new URLSearchParams(hash.slice(1)).get('token') ?? '';
}
