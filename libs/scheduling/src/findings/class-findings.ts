import { canLoop } from '../impact/eviction-loop';
import type { ClusterState, Workload } from '../model';
import { passesFence } from '../placement/judge';
import type { Nodes } from '../placement/node-classes';
import { podTolerations, type Profile, runtimeClassOf } from '../placement/profile';
import { classOf } from '../placement/workload-classes';
import { type Draft, findingOn } from './draft';
import type { Finding } from './finding';
import { candidatesFor, evictionLoop, notPinned, unschedulable } from './placement-rules';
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
    for (const draft of draftsOnPlacement(state.nodes, workload, profile)) {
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

function draftsOnPlacement(nodes: Nodes, workload: Workload, profile: Profile): readonly Draft[] {
  let byProfile = draftsByNodes.get(nodes);
  if (!byProfile) draftsByNodes.set(nodes, (byProfile = new WeakMap()));
  let drafts = byProfile.get(profile);
  if (!drafts) {
    const candidates = candidatesFor(nodes, workload, profile);
    drafts = [
      ...[unschedulable, evictionLoop, notPinned].map((rule) => rule(workload, profile, candidates)),
      // With its pool scaled to zero, the taint that it tolerates is absent for a good reason.
      candidates.length > 0 ? unusedToleration(nodes, profile) : undefined,
    ].filter((draft) => draft !== undefined);
    byProfile.set(profile, drafts);
  }
  return drafts;
}

function holdsFor(state: ClusterState, workload: Workload, { rule }: Draft): boolean {
  if (rule === 'unused-toleration') return true;
  if (rule === 'unschedulable') return !mayGainTolerations(state, workload);
  return !hasUnseenRuntimeClass(state, workload) && (rule !== 'eviction-loop' || canLoop(workload));
}

/** Whether its pods may find a node although its template finds none. */
export function mayGainTolerations(state: ClusterState, workload: Workload): boolean {
  return hasUnseenRuntimeClass(state, workload) || isLetInByAdmission(state, workload);
}

/** It may add any toleration or selector. */
function hasUnseenRuntimeClass(state: ClusterState, { spec, specSource }: Workload): boolean {
  return specSource === 'template' && spec.runtimeClassName !== null && !runtimeClassOf(state, spec);
}

/** Webhooks, and the plugin that tolerates GPU taints for pods that ask for one, show only on stored pods. */
function isLetInByAdmission(state: ClusterState, workload: Workload): boolean {
  const profile = classOf(state, workload);
  const pod = state.podsOf(workload).find(({ admitted, terminating }) => admitted && !terminating);
  if (!pod || profile.placedBy !== 'scheduler') return false;
  const added = podTolerations(state, pod).flatMap(({ origin, toleration }) =>
    origin === 'admission' ? [toleration] : [],
  );
  const admitted = { ...profile, placingTolerations: [...profile.placingTolerations, ...added] };
  return candidatesFor(state.nodes, workload, profile).some(({ node }) => passesFence(admitted, node));
}
