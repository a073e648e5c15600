import { canLoop } from '../impact/eviction-loop';
import type { ClusterState, Workload } from '../model';
import { runtimeClassOf } from '../placement/admit';
import type { Nodes } from '../placement/node-classes';
import { type Profile, schedulerOf } from '../placement/profile';
import { classOf } from '../placement/workload-classes';
import { tolerates } from '../tolerations/match';
import { type Draft, findingOn } from './draft';
import type { Finding } from './finding';
import { nowhereDraft } from './nowhere';
import { candidatesFor, evictionLoop, notPinned } from './placement-rules';
import { shadowedToleration, suppressedDefault, toleratesEverything } from './toleration-rules';
import { unusedToleration } from './unused-toleration';

const ownDrafts = new WeakMap<Profile, readonly Draft[]>();
const draftsByNodes = new WeakMap<Nodes, WeakMap<Profile, readonly Draft[]>>();

/** What follows from the workloads' specs and the nodes, judged once for each class of workloads. */
export function* classFindings(state: ClusterState): Generator<void, Finding[]> {
  const knowsNodes = !state.unreadable.includes('Node');
  const findings: Finding[] = [];
  for (const workload of state.workloads) {
    yield;
    // The kubelet runs a static pod whatever the taints.
    if (workload.idle || workload.mirror) continue;
    const profile = classOf(state, workload);
    for (const draft of draftsOnTolerations(workload, profile)) findings.push(findingOn(workload, draft));
    if (!knowsNodes) continue;
    const nowhere = nowhereDraft(state, workload);
    if (nowhere) findings.push(findingOn(workload, nowhere));
    for (const draft of draftsOnPlacement(state, workload, profile)) {
      if (holdsFor(state, workload, draft)) findings.push(findingOn(workload, draft));
    }
  }
  return findings;
}

function draftsOnTolerations(workload: Workload, profile: Profile): readonly Draft[] {
  let drafts = ownDrafts.get(profile);
  if (!drafts) {
    const rules = [shadowedToleration, suppressedDefault, toleratesEverything];
    ownDrafts.set(profile, (drafts = rules.flatMap((rule) => rule(workload, profile) ?? [])));
  }
  return drafts;
}

function draftsOnPlacement({ nodes }: ClusterState, workload: Workload, profile: Profile): readonly Draft[] {
  let byProfile = draftsByNodes.get(nodes);
  if (!byProfile) draftsByNodes.set(nodes, (byProfile = new WeakMap()));
  let drafts = byProfile.get(profile);
  if (!drafts) {
    const candidates = candidatesFor(nodes, profile);
    drafts = [
      ...[evictionLoop, notPinned].map((rule) => rule(workload, profile, candidates)),
      // With its pool scaled to zero, the taint that it tolerates is absent for a good reason.
      candidates.length > 0 ? unusedToleration(nodes, profile) : undefined,
    ].filter((draft) => draft !== undefined);
    byProfile.set(profile, drafts);
  }
  return drafts;
}

function holdsFor(state: ClusterState, workload: Workload, { rule, keys }: Draft): boolean {
  const { spec, specSource } = workload;
  if (rule === 'unused-toleration') {
    // The taint may be absent only because its pool has no node just now.
    const poolTaints = state.pools.flatMap(({ taints }) => taints).filter(({ key }) => keys.includes(key));
    return !keys.every((key) =>
      poolTaints.some(
        (taint) =>
          taint.key === key && spec.tolerations.some((each) => tolerates(each, taint, state.settings)),
      ),
    );
  }
  // It may add any toleration or selector.
  const unseenClass =
    specSource === 'template' && spec.runtimeClassName !== null && !runtimeClassOf(state, spec);
  return !unseenClass && !schedulerOf(workload) && (rule !== 'eviction-loop' || canLoop(workload));
}
