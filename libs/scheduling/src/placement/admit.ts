import { deviceTolerations, noNamespaceRules, restrictionTolerations } from '../admission/plugins';
import { labelOf } from '../labels/match-labels';
import type { ClusterState, Injected, Labels, PlacementSpec, Reason, RuntimeClassRecord } from '../model';
import { reason } from '../reason';
import { formatToleration } from '../taints/taint';
import { covers, type EffectiveToleration, tolerationsFromTemplate } from '../tolerations/additions';
import { type NodeTest, refusal, type Selection, testOfAffinity, testsOfLabels } from './selection';

export type Rules = Pick<ClusterState, 'settings' | 'runtimeClasses' | 'admission'>;

/** A pod as it is sent to the API server. */
export interface Submission {
  readonly namespace: string;
  readonly spec: PlacementSpec;
  readonly daemon: boolean;
  readonly injected?: Injected | undefined;
  readonly queued?: boolean;
}

/** The pod as it is stored. */
interface Admitted {
  readonly tolerations: readonly EffectiveToleration[];
  readonly selection: Selection;
  /** For the part of `selection` that the template lacks. */
  readonly addedTests: readonly NodeTest[];
  readonly refusals: readonly NodeTest[];
}

interface AddedSelector {
  readonly type: 'admission' | 'runtime-class';
  readonly labels: Labels;
  readonly code: string;
  readonly params: Reason['params'];
}

export function runtimeClassOf(rules: Rules, spec: PlacementSpec): RuntimeClassRecord | undefined {
  return rules.runtimeClasses.find(({ name }) => name === spec.runtimeClassName);
}

export function admit(rules: Rules, { namespace, spec, daemon, injected, queued }: Submission): Admitted {
  const { admission } = rules;
  const runtimeClass = runtimeClassOf(rules, spec);
  const { nodeSelector: ofNamespace, allowedTolerations } =
    admission.namespaces.get(namespace) ?? noNamespaceRules;
  const tolerations = tolerationsFromTemplate(spec, daemon, {
    restriction: restrictionTolerations(admission, namespace, spec.requests),
    devices: admission.plugins.ExtendedResourceToleration.on ? deviceTolerations(spec.requests) : [],
    runtimeClass,
    later: [...(injected?.tolerations ?? []), ...(queued ? admission.queueTolerations : [])],
  });

  const refusals: NodeTest[] = [];
  const addedTests: NodeTest[] = [];
  let { nodeSelector } = spec;
  const merge = ({ type, labels, code, params }: AddedSelector): void => {
    const conflicts = Object.keys(labels).filter(
      (key) => (labelOf(nodeSelector, key) ?? labels[key]) !== labels[key],
    );
    refusals.push(...conflicts.map((key) => refusal(type, reason(`${code}_conflict`, { ...params, key }))));
    if (conflicts.length > 0) return;
    addedTests.push(
      ...testsOfLabels(labels, (label) => ({ type, reason: reason(code, { ...params, label }) })),
    );
    nodeSelector = { ...nodeSelector, ...labels };
  };
  merge({ type: 'admission', labels: ofNamespace, code: 'blocked_by_namespace', params: { namespace } });
  if (runtimeClass) {
    const params = { runtimeClass: runtimeClass.name };
    merge({
      type: 'runtime-class',
      labels: runtimeClass.nodeSelector,
      code: 'blocked_by_runtime_class',
      params,
    });
  }
  const unexplained = Object.entries(injected?.nodeSelector ?? {}).filter(
    ([key]) => !Object.hasOwn(nodeSelector, key),
  );
  merge({
    type: 'admission',
    labels: Object.fromEntries(unexplained),
    code: 'blocked_by_injected',
    params: {},
  });
  if (injected?.requiredAffinity) {
    const { passes, blocker } = testOfAffinity(injected.requiredAffinity);
    addedTests.push({ passes, blocker: { ...blocker, type: 'admission' } });
  }

  const forbidden = tolerations.find(
    ({ toleration }) => !allowedTolerations.some((each) => covers(each, toleration)),
  );
  if (forbidden && allowedTolerations.length > 0) {
    const params = { namespace, toleration: formatToleration(forbidden.toleration) };
    refusals.push(refusal('admission', reason('blocked_by_toleration_allow_list', params)));
  }
  const requiredAffinity = injected?.requiredAffinity ?? spec.requiredAffinity;
  return {
    tolerations,
    selection: { nodeName: spec.nodeName, nodeSelector, requiredAffinity },
    addedTests,
    refusals,
  };
}
