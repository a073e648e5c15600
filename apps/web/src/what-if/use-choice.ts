import { useUrlState } from '../navigation/use-url-state';

/** What is lost, all together. */
export interface Choice {
  readonly zone: readonly string[];
  readonly pool: readonly string[];
  readonly selector: string;
  readonly node: readonly string[];
}

export const isEmpty = ({ zone, pool, selector, node }: Choice): boolean =>
  [...zone, ...pool, selector, ...node].every((value) => value.trim() === '');

export function useChoice(): Choice {
  return useUrlState({ zone: [], pool: [], selector: '', node: [] })[0];
}
