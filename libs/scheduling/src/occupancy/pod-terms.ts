import { kept } from '../kept';
import { labelOf, matchesLabelSelector, requirementsIn } from '../labels/match-labels';
import type {
  ClusterState,
  Labels,
  LabelSelector,
  PodAffinityTerm,
  PodRecord,
  Requirement,
  Workload,
} from '../model';

const namespacesByWorkloads = new WeakMap<readonly Workload[], readonly string[]>();

interface Keyed {
  readonly selector: LabelSelector | null;
  readonly matchLabelKeys?: readonly string[];
  readonly mismatchLabelKeys?: readonly string[];
}

/** Narrows a term's selector to the pod's own values, as the API server does when it creates the pod. */
export function withOwnLabels<Term extends Keyed>(term: Term, labels: Labels): Term {
  const { selector, matchLabelKeys = [], mismatchLabelKeys = [] } = term;
  const own = (keys: readonly string[], operator: string): Requirement[] =>
    keys.flatMap((key) => {
      const value = labelOf(labels, key);
      return value === undefined ? [] : [{ key, operator, values: [value] }];
    });
  const added = [...own(matchLabelKeys, 'In'), ...own(mismatchLabelKeys, 'NotIn')];
  if (!selector || added.length === 0) return term;
  return { ...term, selector: { matchExpressions: [...requirementsIn(selector), ...added] } };
}

/** Whether a term that a pod of the namespace `home` carries matches this pod. */
export function termMatches(
  state: ClusterState,
  term: PodAffinityTerm,
  home: string,
  { namespace, labels }: Pick<PodRecord, 'namespace' | 'labels'>,
): boolean {
  return covers(state, term, home, namespace) && matchesLabelSelector(term.selector, labels);
}

/** As `termMatches`, for the pod being placed: the scheduler also tries its namespace selectors against no labels. */
export function ownTermMatches(
  state: ClusterState,
  term: PodAffinityTerm,
  home: string,
  pod: PodRecord,
): boolean {
  return coversAll(term)
    ? matchesLabelSelector(term.selector, pod.labels)
    : termMatches(state, term, home, pod);
}

/** The namespaces in which `ownTermMatches` can hold. */
export function namespacesOf(state: ClusterState, term: PodAffinityTerm, home: string): readonly string[] {
  if (!term.namespaceSelector) return [...new Set(term.namespaces ?? [home])];
  const { workloads } = state;
  const all = kept(namespacesByWorkloads, workloads, () => [
    ...new Set(workloads.map((each) => each.namespace)),
  ]);
  return coversAll(term) ? all : all.filter((namespace) => covers(state, term, home, namespace));
}

function coversAll({ namespaceSelector }: PodAffinityTerm): boolean {
  return namespaceSelector !== undefined && matchesLabelSelector(namespaceSelector, {});
}

function covers(
  state: ClusterState,
  { namespaces, namespaceSelector }: PodAffinityTerm,
  home: string,
  namespace: string,
): boolean {
  if (!namespaces && !namespaceSelector) return namespace === home;
  if (namespaces?.includes(namespace)) return true;
  if (!namespaceSelector) return false;
  const labels = state.find('Namespace', null, namespace)?.labels ?? {
    'kubernetes.io/metadata.name': namespace,
  };
  return matchesLabelSelector(namespaceSelector, labels);
}
