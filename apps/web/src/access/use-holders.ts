import { listGroups, listTokens, listUsers, maxPageSize, type OutputOf } from '@taintdeck/contract';
import { usePages, type Pages } from '../api/use-operation';
import { useRole } from '../api/use-session';

const params = { limit: maxPageSize };
const whole = { topics: ['access'], all: true };

export function useUsers(): Pages<OutputOf<typeof listUsers>> {
  return usePages(listUsers, params, { ...whole, enabled: useRole('admin') });
}

export function useGroups(): Pages<OutputOf<typeof listGroups>> {
  return usePages(listGroups, params, { ...whole, enabled: useRole('admin') });
}

/** Use and expiry raise no event. */
export function useTokens(): Pages<OutputOf<typeof listTokens>> {
  return usePages(listTokens, params, { ...whole, everyMs: 60_000 });
}
