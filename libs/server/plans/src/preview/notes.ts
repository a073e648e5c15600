import { taintsChangedBy, type Step } from '@taintdeck/planning';
import { DomainError } from '@taintdeck/platform';
import {
  durableSnippet,
  subjectKey,
  taintEditNotes,
  tolerationEditNotes,
  type ClusterState,
  type Subject,
  type Toleration,
} from '@taintdeck/scheduling';
import { stringify } from 'yaml';
import { warning } from '../drafting/draft';
import type { PartPreview, Warning } from '../store/plan-model';

type Snippet = PartPreview['snippets'][number];

const severities: readonly Warning['severity'][] = ['error', 'warning', 'info'];

/** Whether an edit will be undone or lost, and what it will roll. Throws for one that must not be written. */
export function notesOn(state: ClusterState, { intent, subject }: Step): Warning[] {
  if (intent.type === 'workload') {
    const { editable, notes } = tolerationEditNotes(state, subject, intent.to);
    if (!editable && notes[0]) throw new DomainError('invalid', notes[0]);
    return notes.map((note) => warning('warning', subject, note));
  }
  const node = state.node(subject.name);
  return (node ? taintEditNotes(node, intent.from, intent.to) : []).map(({ level, taint, reason: cause }) => {
    if (level === 'refused') throw new DomainError('invalid', cause);
    return warning(level, subject, cause, taint);
  });
}

/** One line for all the nodes that share a warning. Workloads stay apart, since they are hidden one by one. */
export function folded(warnings: readonly Warning[]): Warning[] {
  const groups = new Map<string, Warning>();
  for (const one of warnings) {
    const key = JSON.stringify([one.severity, one.taint, one.reason, one.subject?.namespace && one.subject]);
    const first = groups.get(key);
    groups.set(key, first ? { ...first, count: first.count + one.count } : one);
  }
  return [...groups.values()].sort(bySeverity);
}

export function bySeverity(a: Warning, b: Warning): number {
  return severities.indexOf(a.severity) - severities.indexOf(b.severity);
}

/** Only a lasting taint belongs in its pool's definition. A toleration's patch is for Git, which would undo any edit. */
export function snippetsFor(state: ClusterState, steps: readonly Step[], lasting: boolean): Snippet[] {
  const snippets = new Map<string, Snippet | null>();
  for (const { intent, subject, pool } of steps) {
    if (intent.type === 'workload') {
      snippets.set(subjectKey(subject), tolerationPatch(subject, intent.to));
      continue;
    }
    if (!lasting) continue;
    const edit = taintsChangedBy(intent);
    const key = JSON.stringify([pool, edit]);
    const node = state.node(subject.name);
    if (snippets.has(key) || !node) continue;
    const durable = durableSnippet(node, pool, edit);
    snippets.set(key, durable && { ...durable, purpose: 'pool', title: pool ?? subject.name, subject: null });
  }
  return [...snippets.values()].filter((snippet) => snippet !== null);
}

/** The list is atomic, so this serves as a Kustomize patch and for `kubectl patch --patch-file`. */
function tolerationPatch(subject: Subject, tolerations: readonly Toleration[]): Snippet {
  const { kind, namespace, name } = subject;
  const pod = { spec: { tolerations } };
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
  return { purpose: 'patch', title, subject, platform: null, language: 'yaml', text };
}
