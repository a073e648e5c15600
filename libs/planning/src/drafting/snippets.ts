import {
  durableSnippet,
  evictionOf,
  groupBy,
  isFinished,
  platformPoolOf,
  podTolerations,
  reason,
  taintsMissingFrom,
  type ClusterState,
  type DurableSnippet,
  type NodeRecord,
  type PodRecord,
  type Reason,
  type Subject,
  type Taint,
  type TaintEdit,
  type Toleration,
} from '@taintdeck/scheduling';
import { stringify } from 'yaml';
import { taintsChangedBy } from '../fields/taints';
import type { DraftStep } from './draft';

/** The same change in the place where it lasts, for somebody to copy. */
export interface Snippet {
  readonly purpose: 'pool' | 'patch';
  readonly title: string;
  readonly subject: Subject | null;
  readonly platform: string | null;
  readonly language: string;
  readonly text: string;
  /** How many pods a pool's change evicts. Null where that is not known, and for a patch. */
  readonly evictions: number | null;
  readonly note: Reason | null;
}

/** Only a lasting taint belongs in its pool's definition. A toleration's patch is for Git, which would undo any edit. */
export function snippetsFor(state: ClusterState, steps: readonly DraftStep[], lasting: boolean): Snippet[] {
  const patches = steps.flatMap(({ subject, intent, status }) =>
    intent.type === 'workload' && status === 'pending' ? tolerationPatch(subject, intent.to) : [],
  );
  const onNodes = steps.filter(({ intent }) => intent.type === 'node');
  if (!lasting || onNodes.length === 0) return patches;
  const stepOf = new Map(onNodes.map((step) => [step.subject.name, step]));
  const pools = [...groupBy(state.nodes, (node) => platformPoolOf(state, node))].flatMap(([pool, nodes]) => {
    const own = nodes.flatMap(({ name }) => stepOf.get(name) ?? []);
    const change = sharedChange(own);
    const first = own[0] && state.node(own[0].subject.name);
    const durable = first && change && durableSnippet({ ...first, taints: change.before }, pool, change.edit);
    if (!durable || (durable.reach !== 'node' && own.length < nodes.length)) return [];
    const { reach, ...snippet } = durable;
    const title = pool ?? first.name;
    const harm = harmOf(state, nodes, reach, change.edit.add);
    return { ...snippet, ...harm, purpose: 'pool' as const, title, subject: null };
  });
  return [...patches, ...pools];
}

/** Null unless every step asks for the same. A taint that only some of the nodes have must not spread to all. */
function sharedChange(steps: readonly DraftStep[]): { before: readonly Taint[]; edit: TaintEdit } | null {
  const intents = steps.flatMap(({ intent }) => (intent.type === 'node' ? intent : []));
  const onAll = (lists: readonly (readonly Taint[])[]): readonly Taint[] =>
    lists.reduce(
      (shared, list) => taintsMissingFrom(shared, taintsMissingFrom(shared, list)),
      lists[0] ?? [],
    );
  const [from, to] = [onAll(intents.map((one) => one.from)), onAll(intents.map((one) => one.to))];
  const edit = taintsChangedBy({ from, to });
  const isAlike = intents.every((intent) => {
    const keeps = taintsMissingFrom(edit.remove, intent.to).length < edit.remove.length;
    return taintsMissingFrom(taintsChangedBy(intent).add, to).length === 0 && !keeps;
  });
  return isAlike ? { before: onAll(steps.map(({ planned }) => planned.before.taints ?? [])), edit } : null;
}

/** What it does to the pool as it is now: the platform knows nothing of the plan's drain, waves or tolerations. */
function harmOf(
  state: ClusterState,
  nodes: readonly NodeRecord[],
  reach: DurableSnippet['reach'],
  added: readonly Taint[],
): Pick<Snippet, 'evictions' | 'note'> {
  if (reach === 'node') return { evictions: 0, note: null };
  const evicts = reach === 'replaces' || added.some(({ effect }) => effect === 'NoExecute');
  if (evicts && state.unreadable.includes('Pod'))
    return { evictions: null, note: reason('snippet_evicts_unknown') };
  const goes = (pod: PodRecord): boolean => {
    if (pod.terminating || pod.mirror || isFinished(pod)) return false;
    if (reach === 'replaces') return pod.owner?.kind !== 'DaemonSet';
    const tolerations = pod.admitted
      ? pod.spec.tolerations
      : podTolerations(state, pod).map(({ toleration }) => toleration);
    return evictionOf(added, tolerations, state.settings).afterSeconds !== null;
  };
  const count = evicts ? nodes.reduce((sum, { name }) => sum + state.podsOn(name).filter(goes).length, 0) : 0;
  const code = reach === 'replaces' ? 'snippet_replaces_nodes' : 'snippet_evicts';
  return { evictions: count, note: reason(code, { count, nodes: nodes.length }) };
}

const largestInt64 = 2n ** 63n - 1n;

/** People write the largest int64 to mean "forever", and a JavaScript number rounds it out of range. */
function withinInt64(toleration: Toleration): object {
  const { tolerationSeconds = 0 } = toleration;
  return tolerationSeconds > largestInt64 ? { ...toleration, tolerationSeconds: largestInt64 } : toleration;
}

/** The list is atomic, so this serves as a Kustomize patch and for `kubectl patch --patch-file`. */
function tolerationPatch(subject: Subject, tolerations: readonly Toleration[]): Snippet {
  const { kind, namespace, name } = subject;
  const pod = { spec: { tolerations: tolerations.map(withinInt64) } };
  const templated = { spec: { template: pod } };
  const [apiVersion, body] = {
    Pod: ['v1', pod] as const,
    Job: ['batch/v1', templated] as const,
    CronJob: ['batch/v1', { spec: { jobTemplate: templated } }] as const,
  }[kind] ?? ['apps/v1', templated];
  // Kubernetes reads YAML 1.1, where an unquoted `yes` or `on` is a boolean.
  const text = stringify(
    { apiVersion, kind, metadata: { name, namespace }, ...body },
    { version: '1.1', aliasDuplicateObjects: false },
  );
  const title = `${kind} ${namespace ?? ''}/${name}`;
  return {
    purpose: 'patch',
    title,
    subject,
    platform: null,
    language: 'yaml',
    text,
    evictions: null,
    note: null,
  };
}
