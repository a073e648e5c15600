import { kept } from '../../kept';
import { requirementsIn } from '../../labels/match-labels';
import type { ClusterState, PodAffinityTerm, PodRecord, Reason, RecordKind, Workload } from '../../model';
import { runtimeClassOf } from '../../placement/admit';
import { isQueued, schedulerOf } from '../../placement/profile';
import { isRunning } from '../../pod-facts';
import { reason } from '../../reason';
import { type Claim, claimsOf, isDelayed } from '../claims';
import type { IncomingPod } from '../incoming-pod';
import { handlesOf } from './node-volume-limits';
import { hasProvisioner } from './volume-binding';

/** Something that decides a pod's node and is not judged. */
export interface Doubt {
  readonly reason: Reason;
  /** It may also open a node that seems closed, so that not even "nowhere" can be said. */
  readonly mayOpen: boolean;
}

const traitsByRepellers = new WeakMap<
  readonly PodRecord[],
  { formatOne: boolean; readNamespaces: boolean }
>();

/** Why no answer at all can be given for the workload's pods. */
export function reasonsNotToJudge(state: ClusterState, workload: Workload): Reason[] {
  const { spec, specSource } = workload;
  const reasons: Reason[] = [];
  const scheduler = schedulerOf(workload);
  if (scheduler && spec.nodeName === null) reasons.push(reason('unjudged_scheduler', { scheduler }));
  if (spec.unmodelled.includes('device-claims')) reasons.push(reason('unjudged_device_claims'));
  if (specSource === 'template' && spec.runtimeClassName !== null && !runtimeClassOf(state, spec))
    reasons.push(reason('verdict_runtime_class_unknown', { runtimeClass: spec.runtimeClassName }));
  if (isQueued(workload) && state.all('ResourceFlavor').length === 0) reasons.push(reason('unjudged_queue'));
  return reasons;
}

export function doubtsAbout(state: ClusterState, incoming: IncomingPod): Doubt[] {
  const { maker, pod, constraints } = incoming;
  const doubts = reasonsNotToJudge(state, maker).map((why) => ({ reason: why, mayOpen: true }));
  const doubt = (why: Reason, mayOpen = false): void => void doubts.push({ reason: why, mayOpen });
  const needs = (kind: RecordKind, mayOpen = false): void => {
    if (state.unreadable.includes(kind)) doubt(reason('unjudged_kind', { kind }), mayOpen);
  };

  needs('Pod');
  const repellers = state.podsRepellingWidely();
  const others = kept(traitsByRepellers, repellers, () => ({
    formatOne: repellers.some((other) => !other.spec.constraints && isRunning(other)),
    readNamespaces: repellers.some(({ spec }) => readsNamespaceLabels(spec.constraints?.podAntiAffinity)),
  }));
  if (isFormatOne(maker) || others.formatOne) doubt(reason('unjudged_old_record'));
  if (readsNamespaceLabels(constraints.podAffinity)) needs('Namespace', true);
  if (readsNamespaceLabels(constraints.podAntiAffinity) || others.readNamespaces) needs('Namespace');

  for (const claim of claimsOf(state, pod)) {
    const isNew = claim.ephemeral && pod.name === '';
    if (!claim.record && !isNew) {
      if (incoming.hadClaims)
        doubt(
          reason('unjudged_kind', { kind: 'PersistentVolumeClaim' }),
          !claim.spec && !state.unreadable.includes('PersistentVolumeClaim'),
        );
      else needs('PersistentVolumeClaim');
    }
    if (!claim.spec) continue;
    if (claim.record?.volumeName) {
      if (!claim.volume) needs('PersistentVolume');
    } else if (!isDelayed(claim)) {
      if (!claim.storageClass) needs('StorageClass');
      if (claim.fresh) doubt(reason('unjudged_new_claim'));
    } else if (!hasProvisioner(claim)) {
      needs('PersistentVolume', true);
    } else {
      needs('CSIDriver');
      if (tracksCapacity(state, claim)) doubt(reason('unjudged_storage_capacity'));
    }
  }
  if (handlesOf(state, [pod]).size > 0)
    for (const kind of ['CSINode', 'VolumeAttachment'] as const) needs(kind);
  return doubts;
}

export function reasonsOf(doubts: readonly { readonly reason: Reason }[]): Reason[] {
  return [...new Map(doubts.map((each) => [JSON.stringify(each.reason), each.reason])).values()];
}

/** Such a record names what the pod uses, and holds none of the terms. */
function isFormatOne({ spec, controller }: Workload): boolean {
  const lacksTerms = !spec.constraints && spec.unmodelled.some((feature) => feature !== 'device-claims');
  return lacksTerms || (controller?.kind === 'StatefulSet' && !controller.statefulSet);
}

function readsNamespaceLabels(terms: readonly PodAffinityTerm[] = []): boolean {
  return terms.some(
    ({ namespaceSelector }) =>
      namespaceSelector &&
      requirementsIn(namespaceSelector).some(({ key }) => key !== 'kubernetes.io/metadata.name'),
  );
}

function tracksCapacity(state: ClusterState, { storageClass }: Claim): boolean {
  return state.find('CSIDriver', null, storageClass?.provisioner ?? '')?.storageCapacity === true;
}
