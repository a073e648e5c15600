import { groupBy } from '../../group-by';
import { kept } from '../../kept';
import type { ClusterState, NodeRecord, VolumeAttachmentRecord } from '../../model';
import { reason } from '../../reason';
import type { Check } from '../check';
import { claimsOf } from '../claims';
import type { IncomingPod } from '../incoming-pod';
import type { Load, Occupancy, Resident } from '../occupancy';
import { disksOf } from './volume-restrictions';

/** The handles of volumes, by driver. A volume that has yet to be made for a new pod is like no other. */
type Handles = Map<string, Set<string | symbol>>;

export const volumeLimitsFilter = 'NodeVolumeLimits';

/** The in-tree disks that count under the driver that they are migrated to. */
const migrated = new Map([
  ['awsElasticBlockStore', 'ebs.csi.aws.com'],
  ['gcePersistentDisk', 'pd.csi.storage.gke.io'],
]);

const attachedByForks = new WeakMap<Occupancy, Map<NodeRecord, { load: Load; handles: Handles }>>();
const attachmentsByNode = new WeakMap<
  readonly VolumeAttachmentRecord[],
  Map<string, VolumeAttachmentRecord[]>
>();

export function nodeVolumeLimits({ pod }: IncomingPod, occupancy: Occupancy): Check[] {
  return [...handlesOf(occupancy.state, [pod])].map(([driver, wanted]) => ({
    filter: volumeLimitsFilter,
    reason: reason('unfit_attach_limit', { driver }),
    passes: (node) => {
      if (mostAttached(occupancy, node) + wanted.size <= limitOn(occupancy.state, node, driver)) return true;
      const free = freeAttachments(occupancy, node, driver);
      if (free >= wanted.size) return true;
      const inUse = handlesOf(occupancy.state, occupancy.loadOn(node).residents).get(driver);
      const added = [...wanted].filter((handle) => !inUse?.has(handle)).length;
      return added === 0 || added <= free;
    },
  }));
}

export function freeAttachments(occupancy: Occupancy, node: NodeRecord, driver: string): number {
  const { state } = occupancy;
  const limit = limitOn(state, node, driver);
  if (limit === Infinity) return limit;
  const load = occupancy.loadOn(node);
  const byNode = kept(attachedByForks, occupancy, () => new Map());
  let attached = byNode.get(node);
  if (attached?.load !== load)
    byNode.set(node, (attached = { load, handles: attachedTo(state, node, load) }));
  return limit - (attached.handles.get(driver)?.size ?? 0);
}

export function handlesOf(state: ClusterState, pods: readonly Resident[]): Handles {
  const handles: Handles = new Map();
  for (const pod of pods) {
    if (!pod.spec.constraints?.volumes) continue;
    for (const { name, ephemeral, volume, storageClass } of claimsOf(state, pod)) {
      if (volume?.csi) add(handles, volume.csi.driver, volume.csi.handle);
      else if (!volume && storageClass)
        add(
          handles,
          storageClass.provisioner,
          ephemeral && !pod.name ? Symbol() : `claim ${pod.namespace}/${name}`,
        );
    }
    for (const { id } of disksOf(pod)) {
      for (const [source, driver] of migrated) if (id.startsWith(source)) add(handles, driver, id);
    }
  }
  return handles;
}

function limitOn(state: ClusterState, { name }: NodeRecord, driver: string): number {
  const limits = state.find('CSINode', null, name)?.attachLimits;
  return limits && Object.hasOwn(limits, driver) ? (limits[driver] ?? 0) : Infinity;
}

/** Most nodes are far from their limit, and looking up the volumes of 2,500 would hold a page up for 0.1 s. */
function mostAttached(occupancy: Occupancy, node: NodeRecord): number {
  return occupancy.loadOn(node).volumeCount + attachmentsOn(occupancy.state, node).length;
}

function attachmentsOn(state: ClusterState, { name }: NodeRecord): readonly VolumeAttachmentRecord[] {
  const attachments = state.all('VolumeAttachment');
  const byNode = kept(attachmentsByNode, attachments, () => groupBy(attachments, ({ nodeName }) => nodeName));
  return byNode.get(name) ?? [];
}

function attachedTo(state: ClusterState, node: NodeRecord, { residents }: Load): Handles {
  const handles = handlesOf(state, residents);
  for (const { volumeName } of attachmentsOn(state, node)) {
    const csi = volumeName === null ? null : state.find('PersistentVolume', null, volumeName)?.csi;
    if (csi) add(handles, csi.driver, csi.handle);
  }
  return handles;
}

function add(handles: Handles, driver: string, handle: string | symbol): void {
  kept(handles, driver, () => new Set()).add(handle);
}
