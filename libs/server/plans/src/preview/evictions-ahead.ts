import type { Step } from '@taintdeck/planning';
import { subjectKey, subjectOf, type ClusterImpact } from '@taintdeck/scheduling';

/** How many of the evictions shown these steps have yet to cause, with replacements that were said to move again. */
export function evictionsAhead(
  { evictions, reEvicted }: ClusterImpact,
  outstanding: readonly Step[],
): number {
  const subjects = outstanding.map(({ subject }) => subject);
  const nodes = new Set(subjects.filter(({ kind }) => kind === 'Node').map(({ name }) => name));
  // An edited workload can be a pod or a ReplicaSet under the one that an eviction names.
  const namespaces = new Set(subjects.map(({ namespace }) => namespace));
  const again = new Set(reEvicted.map((workload) => subjectKey(subjectOf(workload))));
  return evictions.filter(
    ({ node, namespace, workload }) =>
      nodes.has(node) || namespaces.has(namespace) || again.has(subjectKey(workload)),
  ).length;
}
