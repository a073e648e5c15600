import { useClusters } from '../api/use-clusters';
import { useScope } from '../navigation/use-scope';

/** How many of the clusters that the header has chosen are samples. */
export function useSamples(): 'none' | 'some' | 'all' {
  const scope = useScope();
  const chosen = useClusters().items.filter(({ name }) => scope.clusters?.includes(name) ?? true);
  const count = chosen.filter(({ source }) => source === 'sample').length;
  if (count === 0) return 'none';
  return count === chosen.length ? 'all' : 'some';
}
