import { tolerationsOfStoredPod } from '../admission/toleration-origins';
import type {
  ClusterState,
  PlacementSpec,
  PodRecord,
  Reason,
  Toleration,
  UnmodelledFeature,
  Workload,
} from '../model';
import { reason } from '../reason';
import { formatToleration, isTaintEffect } from '../taints/taint';
import { daemonSetTolerations, type EffectiveToleration } from '../tolerations/additions';
import type { MatchSettings } from '../tolerations/match';
import { admit, runtimeClassOf, type Rules, type Submission } from './admit';
import { type NodeTest, type Reads, readsOf, type Selection, testsOfSpec } from './selection';

const queueLabel = 'kueue.x-k8s.io/queue-name';

/** Everything about a pod, present or future, that decides its verdict on any node. */
export interface PodProfile {
  readonly settings: MatchSettings;
  /** Who picks the node. The kubelet, given a preset nodeName, checks only selectors and NoExecute. */
  readonly placedBy: 'scheduler' | 'daemonset-controller' | 'node-name';
  /** As the pod is stored. */
  readonly effective: readonly EffectiveToleration[];
  readonly tolerations: readonly Toleration[];
  /** What `placedBy` goes by. The DaemonSet controller never sees what admission adds. */
  readonly placingTolerations: readonly Toleration[];
  /** With what admission adds. */
  readonly selection: Selection;
  readonly tests: readonly NodeTest[];
  /** What a daemon pod must pass at the scheduler, although its controller does not check it. */
  readonly laterTests: readonly NodeTest[];
  readonly unmodelled: readonly UnmodelledFeature[];
  readonly notes: readonly Reason[];
}

/** A class of workloads, which also knows how it splits the nodes. */
export interface Profile extends PodProfile {
  readonly reads: Reads;
}

export function isDaemonSet(workload: Workload): boolean {
  return (workload.controller?.kind ?? workload.kind) === 'DaemonSet';
}

/** A workload in a Kueue queue gets its tolerations only when Kueue admits it. */
export function isQueued({ controller }: Workload): boolean {
  return controller !== null && Object.hasOwn(controller.markers, queueLabel) && !controller.job?.started;
}

export function schedulerOf({ spec, injected }: Workload): string | undefined {
  return spec.constraints?.schedulerName ?? injected?.schedulerName;
}

export function profileOfWorkload(rules: Rules, workload: Workload): Profile {
  const { namespace, spec, injected, mirror, otherTemplates } = workload;
  const daemon = isDaemonSet(workload);
  const profile =
    workload.specSource === 'template'
      ? profileOfTemplate(rules, { namespace, spec, daemon, injected, queued: isQueued(workload) })
      : profileOfStored(
          rules,
          spec,
          tolerationsOfStoredPod({
            spec,
            daemon,
            runtimeClass: runtimeClassOf(rules, spec),
            controller: undefined,
          }),
        );
  const notes = [...profile.notes];
  if (mirror) notes.push(reason('verdict_static_pod'));
  if (daemon && workload.specSource === 'pod') notes.push(reason('verdict_daemonset_template_unknown'));
  if (otherTemplates) notes.push(reason('verdict_other_templates', { count: otherTemplates }));
  const scheduler = schedulerOf(workload);
  if (scheduler) notes.push(reason('unjudged_scheduler', { scheduler }));
  if (isQueued(workload)) notes.push(reason('verdict_queued'));
  const reads = readsOf(profile.selection);
  return { ...profile, notes, reads, placedBy: daemon ? 'daemonset-controller' : profile.placedBy };
}

/** A pod as the scheduler would see it, even if it is bound already. */
export function profileOfPod(state: ClusterState, pod: PodRecord): PodProfile {
  const template = state.controllerOf(pod)?.template;
  const preset = pod.mirror || (!pod.admitted && !pod.owner) || Boolean(template?.nodeName);
  const spec = preset ? { ...pod.spec, nodeName: pod.nodeName } : pod.spec;
  const profile = pod.admitted
    ? profileOfStored(state, spec, podTolerations(state, pod))
    : profileOfTemplate(state, { namespace: pod.namespace, spec, daemon: pod.owner?.kind === 'DaemonSet' });
  return pod.mirror ? { ...profile, notes: [...profile.notes, reason('verdict_static_pod')] } : profile;
}

/** A stored pod's own list, with inferred origins; for a manifest, the list that it would be stored with. */
export function podTolerations(state: ClusterState, pod: PodRecord): readonly EffectiveToleration[] {
  const { namespace, spec } = pod;
  const daemon = pod.owner?.kind === 'DaemonSet';
  const runtimeClass = runtimeClassOf(state, spec);
  return pod.admitted
    ? tolerationsOfStoredPod({ spec, daemon, runtimeClass, controller: state.controllerOf(pod) })
    : admit(state, { namespace, spec, daemon }).tolerations;
}

export function profileOfTemplate(rules: Rules, submission: Submission): PodProfile {
  const { spec, daemon } = submission;
  const { tolerations, selection, addedTests, refusals } = admit(rules, submission);
  const profile = profileOfStored(rules, spec, tolerations);
  const unknownClass =
    spec.runtimeClassName !== null && !runtimeClassOf(rules, spec)
      ? [reason('verdict_runtime_class_unknown', { runtimeClass: spec.runtimeClassName })]
      : [];
  return {
    ...profile,
    selection,
    placedBy: daemon ? 'daemonset-controller' : profile.placedBy,
    placingTolerations: daemon ? daemonSetTolerations(spec) : profile.tolerations,
    tests: [...profile.tests, ...refusals, ...(daemon ? [] : addedTests)],
    laterTests: daemon ? addedTests : [],
    notes: [...profile.notes, ...unknownClass],
  };
}

function profileOfStored(
  rules: Rules,
  spec: PlacementSpec,
  effective: readonly EffectiveToleration[],
): PodProfile {
  const tolerations = effective.map(({ toleration }) => toleration);
  return {
    settings: rules.settings,
    placedBy: spec.nodeName === null ? 'scheduler' : 'node-name',
    effective,
    tolerations,
    placingTolerations: tolerations,
    selection: spec,
    tests: testsOfSpec(spec),
    laterTests: [],
    unmodelled: spec.unmodelled,
    notes: tolerations.flatMap((toleration) => notesOnToleration(toleration, rules.settings)),
  };
}

function notesOnToleration(toleration: Toleration, settings: MatchSettings): Reason[] {
  const { operator = '', effect = '' } = toleration;
  const codes: string[] = [];
  if (operator === 'Gt' || operator === 'Lt') {
    if (!settings.comparisonOperators) codes.push('verdict_comparison_off');
  } else if (operator !== '' && operator !== 'Equal' && operator !== 'Exists') {
    codes.push('verdict_operator_unknown');
  }
  if (effect !== '' && !isTaintEffect(effect)) codes.push('verdict_toleration_effect_unknown');
  return codes.map((code) => reason(code, { toleration: formatToleration(toleration) }));
}
