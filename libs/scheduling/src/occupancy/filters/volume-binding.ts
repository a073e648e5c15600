import { kept } from '../../kept';
import { labelOf, matchesLabelSelector, meetsRequirement } from '../../labels/match-labels';
import type { ClusterState, NodeRecord, NodeSelectorTerm, VolumeRecord } from '../../model';
import { formatTerm, hostnameLabel } from '../../placement/selection';
import { reason } from '../../reason';
import { type Check, failsEverywhere, type LastingCheck } from '../check';
import { type Claim, claimsOf, isDelayed } from '../claims';
import type { IncomingPod } from '../incoming-pod';
import type { Occupancy } from '../occupancy';
import { hostnamesIn } from '../region';

const filter = 'VolumeBinding';

/** The volumes that a delayed claim could bind to, smallest first. Local ones are found by their node. */
interface Offers {
  readonly claim: Claim;
  readonly byHostname: ReadonlyMap<string, readonly VolumeRecord[]>;
  readonly others: readonly VolumeRecord[];
}

const offersByPods = new WeakMap<IncomingPod, readonly Offers[]>();

export function volumeBinding(incoming: IncomingPod, state: ClusterState): LastingCheck[] {
  const claims = claimsOf(state, incoming.pod);
  const checks = claims.flatMap((claim) => checkOfClaim(state, claim) ?? []);
  const delayed = claims.filter(isDelayed);
  if (delayed.length === 0) return checks;
  const passes = (node: NodeRecord): boolean =>
    volumesTakenOn(incoming, state, node, () => false) !== undefined;
  const terms = delayed.find(({ storageClass }) => storageClass?.allowedTopologies.length)?.storageClass
    ?.allowedTopologies;
  return [
    ...checks,
    { filter, reason: reason('unfit_no_volume', { claims: namesOf(delayed) }), passes, terms },
  ];
}

/** Pods that a simulation placed earlier may have taken the free volumes. */
export function freeVolumes(incoming: IncomingPod, occupancy: Occupancy): Check[] {
  const { state } = occupancy;
  const delayed = claimsOf(state, incoming.pod).filter(isDelayed);
  if (delayed.length === 0) return [];
  const passes = (node: NodeRecord): boolean =>
    volumesTakenOn(incoming, state, node, (name) => occupancy.isTaken(name)) !== undefined ||
    volumesTakenOn(incoming, state, node, () => false) === undefined;
  return [{ filter, reason: reason('unfit_no_volume', { claims: namesOf(delayed) }), passes }];
}

export function hasProvisioner({ storageClass }: Claim): boolean {
  return Boolean(storageClass?.provisioner) && storageClass?.provisioner !== 'kubernetes.io/no-provisioner';
}

/** The existing volumes that the pod's delayed claims bind to there; undefined when some claim can get none. */
export function volumesTakenOn(
  incoming: IncomingPod,
  state: ClusterState,
  node: NodeRecord,
  isTaken: (volume: string) => boolean,
): string[] | undefined {
  const taken: string[] = [];
  for (const { claim, byHostname, others } of kept(offersByPods, incoming, () =>
    offersFor(incoming, state),
  )) {
    const local = byHostname.get(labelOf(node.labels, hostnameLabel) ?? '') ?? [];
    const isFree = ({ name, nodeAffinity }: VolumeRecord): boolean =>
      !taken.includes(name) && !isTaken(name) && (!nodeAffinity || reaches(nodeAffinity, node));
    const [volume] = [local.find(isFree) ?? [], others.find(isFree) ?? []].flat().sort(smallestFirst);
    const topologies = claim.storageClass?.allowedTopologies ?? [];
    if (volume) taken.push(volume.name);
    else if (!hasProvisioner(claim) || (topologies.length > 0 && !reaches(topologies, node)))
      return undefined;
  }
  return taken;
}

/** What the input does not show is left to `doubtsAbout`. */
function checkOfClaim({ unreadable }: ClusterState, claim: Claim): LastingCheck | undefined {
  const { name, record, spec, volume, storageClass } = claim;
  const fails = (code: string): LastingCheck => failsEverywhere(filter, reason(code, { claim: name }));
  if (!spec) return unreadable.includes('PersistentVolumeClaim') ? undefined : fails('unfit_claim_missing');
  if (record?.unusable) return fails('unfit_claim_unusable');
  if (isDelayed(claim)) {
    const selected = record?.selectedNode;
    if (!selected) return undefined;
    const why = reason('unfit_claim_selected_node', { claim: name, node: selected });
    return { filter, reason: why, passes: (node) => node.name === selected };
  }
  if (!record?.bound && !claim.fresh) {
    const classUnknown = !storageClass && spec.storageClass && unreadable.includes('StorageClass');
    return classUnknown ? undefined : fails('unfit_claim_unbound');
  }
  if (!volume)
    return record?.bound && !unreadable.includes('PersistentVolume')
      ? fails('unfit_volume_missing')
      : undefined;
  const terms = volume.nodeAffinity;
  if (!terms) return undefined;
  const where = terms.map(formatTerm).join(' | ');
  const why = reason('unfit_volume_elsewhere', { claim: name, where });
  return { filter, reason: why, passes: (node) => reaches(terms, node), key: `volume ${where}`, terms };
}

/** The scheduler compares labels only, so `matchFields` is always met. */
function reaches(terms: readonly NodeSelectorTerm[], { labels }: NodeRecord): boolean {
  return terms.some(
    ({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.length + matchFields.length > 0 &&
      matchExpressions.every((each) => meetsRequirement(each, labelOf(labels, each.key))),
  );
}

function offersFor({ pod }: IncomingPod, state: ClusterState): Offers[] {
  const delayed = claimsOf(state, pod).filter(isDelayed);
  return delayed
    .sort((a, b) => (a.spec?.bytes ?? 0) - (b.spec?.bytes ?? 0))
    .map((claim) => {
      const byHostname = new Map<string, VolumeRecord[]>();
      const others: VolumeRecord[] = [];
      for (const volume of claim.record?.selectedNode ? [] : volumesFor(state, pod.namespace, claim)) {
        const hostnames = volume.nodeAffinity && hostnamesIn(volume.nodeAffinity);
        if (!hostnames) others.push(volume);
        for (const hostname of hostnames ?? []) kept(byHostname, hostname, () => []).push(volume);
      }
      return { claim, byHostname, others };
    });
}

function volumesFor(
  state: ClusterState,
  namespace: string,
  { name, spec, storageClass }: Claim,
): VolumeRecord[] {
  if (!spec) return [];
  const suitable = state
    .all('PersistentVolume')
    .filter(
      (volume) =>
        (volume.claim === null || volume.claim === `${namespace}/${name}`) &&
        volume.storageClass === storageClass?.name &&
        volume.bytes >= spec.bytes &&
        !volume.terminating &&
        volume.block === spec.block &&
        volume.attributesClass === spec.attributesClass,
    );
  const reserved = suitable.find(({ claim }) => claim !== null);
  if (reserved) return [reserved];
  return suitable
    .filter(
      ({ available, labels, accessModes }) =>
        available &&
        (!spec.selector || matchesLabelSelector(spec.selector, labels)) &&
        spec.accessModes.every((mode) => accessModes.includes(mode)),
    )
    .sort(smallestFirst);
}

function smallestFirst(a: VolumeRecord, b: VolumeRecord): number {
  return a.bytes - b.bytes;
}

function namesOf(claims: readonly Claim[]): string {
  // The claim of a pod that has yet to be made has no name but its volume's.
  return claims.map(({ name }) => name.replace(/^-/, '')).join(', ');
}
