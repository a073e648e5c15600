import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiClient, ApiError, getSession } from '@taintdeck/contract';

export const api = new ApiClient();

export const statusOf = (error: unknown): number | undefined =>
  error instanceof ApiError ? error.status : undefined;

/** What was read before is gone, or is no longer the reader's to see. */
export const isWithdrawn = (error: unknown): boolean => [403, 404].includes(statusOf(error) ?? 0);

/** When the session has ended, the shell sees it here and leads to sign-in. */
export function checkSession(): void {
  void queryClient.invalidateQueries({ queryKey: [getSession.name] }, { cancelRefetch: false });
}

function onError(error: Error): void {
  if (statusOf(error) === 401) checkSession();
}

const mayPass = (error: Error): boolean => [0, 502, 503, 504].includes(statusOf(error) ?? -1);

/** Conflicts that last until somebody changes the request or the cluster's settings. */
const lastingConflict = /^(cluster_is_|dedication_|rule_)/;

/** Whether the same read could succeed later. A refusal of what was asked cannot. */
export function mayRetry(error: Error): boolean {
  if (!(error instanceof ApiError)) return true;
  if (error.status === 409) return !lastingConflict.test(error.reason.code);
  return error.status < 400 || error.status >= 500 || [408, 429].includes(error.status);
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => {
      if (query.queryKey[0] !== getSession.name) onError(error);
    },
  }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // The server may be on this machine, so the browser's idea of being offline says nothing.
    queries: {
      networkMode: 'always',
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 2 && mayPass(error),
    },
    mutations: { networkMode: 'always' },
  },
});
