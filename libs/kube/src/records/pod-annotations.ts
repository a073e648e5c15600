import { text, type Fields } from './fields';

export const indexFailureCount = 'batch.kubernetes.io/job-index-failure-count';

/** Each with the value that allows eviction. Karpenter also takes a duration, which is not counted down here. */
const evictionGuards = Object.entries({
  'cluster-autoscaler.kubernetes.io/safe-to-evict': 'true',
  'karpenter.sh/do-not-disrupt': 'false',
  'karpenter.sh/do-not-evict': 'false',
});

/** Those whose values are read. */
export const podAnnotations = [indexFailureCount, ...evictionGuards.map(([key]) => key)];

export function doNotEvictIn(annotations: Fields): string | null {
  const forbids = ([key, allows]: [string, string]): boolean => (text(annotations[key]) ?? allows) !== allows;
  return evictionGuards.find(forbids)?.[0] ?? null;
}
