import type {
  ClusterState,
  PlacementSpec,
  PodRecord,
  Reason,
  RuntimeClassRecord,
  Toleration,
  UnmodelledFeature,
  Workload,
} from '../model';
import { reason } from '../reason';
import { formatToleration, isTaintEffect } from '../taints/taint';
import {
  daemonSetTolerations,
  type EffectiveToleration,
  tolerationsFromTemplate,
} from '../tolerations/additions';
import type { MatchSettings } from '../tolerations/match';
import { tolerationsOfStoredPod } from '../tolerations/origins';
import {
  type NodeTest,
  type Reads,
  readsOf,
  testsOfConflicts,
  testsOfRuntimeClass,
  testsOfSpec,
} from './selection';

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

export type Rules = Pick<ClusterState, 'settings' | 'runtimeClasses'>;

export function isDaemonSet(workload: Workload): boolean {
  return (workload.controller?.kind ?? workload.kind) === 'DaemonSet';
}

export function runtimeClassOf(rules: Rules, spec: PlacementSpec): RuntimeClassRecord | undefined {
  return rules.runtimeClasses.find(({ name }) => name === spec.runtimeClassName);
}

export function profileOfWorkload(rules: Rules, workload: Workload): Profile {
  const { spec, mirror, otherTemplates } = workload;
  const daemon = isDaemonSet(workload);
  const profile =
    workload.specSource === 'template'
      ? profileOfTemplate(rules, spec, daemon)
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
  const reads = readsOf(spec, runtimeClassOf(rules, spec));
  return { ...profile, notes, reads, placedBy: daemon ? 'daemonset-controller' : profile.placedBy };
}

/** A pod as the scheduler would see it, even if it is bound already. */
export function profileOfPod(state: ClusterState, pod: PodRecord): PodProfile {
  const template = state.controllerOf(pod)?.template;
  const preset = pod.mirror || (!pod.admitted && !pod.owner) || Boolean(template?.nodeName);
  const spec = preset ? { ...pod.spec, nodeName: pod.nodeName } : pod.spec;
  const profile = pod.admitted
    ? profileOfStored(state, spec, podTolerations(state, pod))
    : profileOfTemplate(state, spec, pod.owner?.kind === 'DaemonSet');
  return pod.mirror ? { ...profile, notes: [...profile.notes, reason('verdict_static_pod')] } : profile;
}

/** A stored pod's own list, with inferred origins; for a manifest, the list that it would be stored with. */
export function podTolerations(state: ClusterState, pod: PodRecord): readonly EffectiveToleration[] {
  const { spec } = pod;
  const daemon = pod.owner?.kind === 'DaemonSet';
  const runtimeClass = runtimeClassOf(state, spec);
  return pod.admitted
    ? tolerationsOfStoredPod({ spec, daemon, runtimeClass, controller: state.controllerOf(pod) })
    : tolerationsFromTemplate(spec, daemon, runtimeClass);
}

export function profileOfTemplate(rules: Rules, template: PlacementSpec, daemon: boolean): PodProfile {
  const runtimeClass = runtimeClassOf(rules, template);
  const profile = profileOfStored(rules, template, tolerationsFromTemplate(template, daemon, runtimeClass));
  const conflicts = runtimeClass ? testsOfConflicts(template, runtimeClass) : [];
  const added = runtimeClass && conflicts.length === 0 ? testsOfRuntimeClass(runtimeClass) : [];
  const unknownClass =
    template.runtimeClassName !== null && !runtimeClass
      ? [reason('verdict_runtime_class_unknown', { runtimeClass: template.runtimeClassName })]
      : [];
  return {
    ...profile,
    placedBy: daemon ? 'daemonset-controller' : profile.placedBy,
    placingTolerations: daemon ? daemonSetTolerations(template) : profile.tolerations,
    tests: [...profile.tests, ...conflicts, ...(daemon ? [] : added)],
    laterTests: daemon ? added : [],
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
