import { formatRequirement, labelOf, meetsRequirement, requirementsOf } from '../labels/match-labels';
import { valueProblem } from '../labels/syntax';
import type { Labels, NodeRecord, NodeSelectorTerm, Reason, Requirement } from '../model';
import { reason } from '../reason';
import type { Blocker } from './verdict';

export const hostnameLabel = 'kubernetes.io/hostname';

/** One thing that a pod asks of a node apart from taints, with the blocker to report when it is not met. */
export interface NodeTest {
  readonly passes: (node: NodeRecord) => boolean;
  readonly blocker: Blocker;
}

/** What the tests read. Nodes that agree on `labelKeys` and are not pinned pass the same tests. */
export interface Reads {
  readonly labelKeys: readonly string[];
  /** Equal for equal `labelKeys`. */
  readonly labelKeysId: string;
  /** A preset nodeName: no other node can pass. */
  readonly onlyName: string | null;
  readonly pinnedNames: readonly string[];
  readonly pinnedHostnames: readonly string[];
}

/** What a pod asks of a node's name and labels. */
export interface Selection {
  readonly nodeName: string | null;
  readonly nodeSelector: Labels;
  readonly requiredAffinity: readonly NodeSelectorTerm[] | null;
}

export function testsOfSpec({ nodeName, nodeSelector, requiredAffinity }: Selection): NodeTest[] {
  const tests = testsOfLabels(nodeSelector, (label) => ({
    type: 'node-selector',
    reason: reason('blocked_by_node_selector', { label }),
  }));
  if (nodeName !== null) {
    tests.unshift({
      passes: (node) => node.name === nodeName,
      blocker: { type: 'node-name', reason: reason('blocked_by_node_name', { node: nodeName }) },
    });
  }
  if (requiredAffinity !== null) tests.push(testOfAffinity(requiredAffinity));
  return tests;
}

/** A test that no node passes, because the API server would not store the pod. */
export function refusal(type: Blocker['type'], why: Reason): NodeTest {
  return { passes: () => false, blocker: { type, reason: why } };
}

export function readsOf(spec: Selection): Reads {
  const keys = new Set<string>();
  const pinnedHostnames: string[] = [];
  const pinnedNames = spec.nodeName === null ? [] : [spec.nodeName];
  const read = ({ key, operator, values = [] }: Requirement): void => {
    if (key !== hostnameLabel || (operator !== 'In' && operator !== 'NotIn')) keys.add(key);
    else for (const value of values) pinnedHostnames.push(value);
  };
  for (const requirement of requirementsOf(spec.nodeSelector)) read(requirement);
  for (const { matchExpressions = [], matchFields = [] } of spec.requiredAffinity ?? []) {
    matchExpressions.forEach(read);
    for (const { values = [] } of matchFields) pinnedNames.push(...values.slice(0, 1));
  }
  const labelKeys = [...keys].sort();
  return {
    labelKeys,
    labelKeysId: JSON.stringify(labelKeys),
    onlyName: spec.nodeName,
    pinnedNames,
    pinnedHostnames,
  };
}

export function testsOfLabels(labels: Labels, blockerFor: (label: string) => Blocker): NodeTest[] {
  return Object.entries(labels).map(([key, value]) => ({
    passes: (node) => labelOf(node.labels, key) === value,
    blocker: blockerFor(`${key}=${value}`),
  }));
}

export function testOfAffinity(terms: readonly NodeSelectorTerm[]): NodeTest {
  const usable = terms.filter(canMatch);
  const why =
    usable.length === 0
      ? reason('blocked_by_empty_affinity')
      : reason('blocked_by_node_affinity', { terms: usable.map(formatTerm).join(' | ') });
  return {
    passes: (node) => usable.some((term) => matchesTerm(term, node)),
    blocker: { type: 'node-affinity', reason: why },
  };
}

/** An empty term matches no node, and neither does one that the scheduler cannot parse. */
function canMatch({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every(({ values = [] }) => values.every((value) => !valueProblem(value))) &&
    matchFields.every(
      ({ key, operator, values = [] }) =>
        key === 'metadata.name' && (operator === 'In' || operator === 'NotIn') && values.length === 1,
    )
  );
}

function matchesTerm(
  { matchExpressions = [], matchFields = [] }: NodeSelectorTerm,
  node: NodeRecord,
): boolean {
  return (
    matchExpressions.every((each) => meetsRequirement(each, labelOf(node.labels, each.key))) &&
    matchFields.every((each) => meetsRequirement(each, node.name))
  );
}

export function formatTerm({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm): string {
  return [...matchExpressions, ...matchFields].map(formatRequirement).join(', ');
}
