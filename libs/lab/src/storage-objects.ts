import type { KubeObject } from './api-client';

type Strings = Readonly<Record<string, string>>;

export interface ClaimOptions {
  readonly namespace?: string;
  readonly storageClass?: string;
  readonly accessModes?: readonly string[];
  readonly size?: string;
  readonly volumeMode?: string;
  readonly selector?: object;
  readonly annotations?: Strings;
}

export interface VolumeOptions extends ClaimOptions {
  readonly driver?: string;
  readonly labels?: Strings;
  /** Its node affinity: the values that each node label may have. */
  readonly reachableFrom?: Readonly<Record<string, readonly string[]>>;
}

const defaultDriver = 'csi.example.com';
const storageApi = 'storage.k8s.io/v1';

export function storageClass(
  name: string,
  fields: { provisioner?: string; volumeBindingMode?: string; allowedTopologies?: readonly object[] } = {},
): KubeObject {
  const {
    provisioner = defaultDriver,
    volumeBindingMode = 'WaitForFirstConsumer',
    allowedTopologies,
  } = fields;
  const settings = { provisioner, volumeBindingMode, allowedTopologies };
  return { apiVersion: storageApi, kind: 'StorageClass', metadata: { name }, ...settings };
}

export function claimSpec(options: ClaimOptions = {}): Record<string, unknown> {
  const { accessModes = ['ReadWriteOnce'], size = '1Gi', volumeMode, selector } = options;
  const resources = { requests: { storage: size } };
  return { storageClassName: options.storageClass, accessModes, resources, volumeMode, selector };
}

export function claim(name: string, options: ClaimOptions = {}): KubeObject {
  const metadata = { name, namespace: options.namespace ?? 'default', annotations: options.annotations };
  return { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata, spec: claimSpec(options) };
}

export function volume(name: string, options: VolumeOptions = {}): KubeObject {
  const { accessModes = ['ReadWriteOnce'], size = '1Gi', driver = defaultDriver, reachableFrom } = options;
  const matchExpressions = Object.entries(reachableFrom ?? {}).map(([key, values]) => ({
    key,
    operator: 'In',
    values,
  }));
  const spec = {
    storageClassName: options.storageClass,
    accessModes,
    capacity: { storage: size },
    volumeMode: options.volumeMode,
    csi: { driver, volumeHandle: name },
    nodeAffinity: reachableFrom && { required: { nodeSelectorTerms: [{ matchExpressions }] } },
  };
  return { apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name, labels: options.labels }, spec };
}

/** A volume and its claim as the binder leaves them, so that no controller or provisioner is needed. */
export function boundClaim(
  name: string,
  options: VolumeOptions = {},
): [volume: KubeObject, claim: KubeObject] {
  const { namespace = 'default' } = options;
  const volumeName = `${namespace}-${name}`;
  const stored = volume(volumeName, options);
  const claimed = claim(name, { ...options, annotations: { 'pv.kubernetes.io/bind-completed': 'yes' } });
  return [
    { ...stored, spec: { ...stored.spec, claimRef: { namespace, name } } },
    { ...claimed, spec: { ...claimed.spec, volumeName } },
  ];
}

/** `limits` gives how many volumes of each driver the node can attach. */
export function csiNode(name: string, limits: Readonly<Record<string, number | undefined>>): KubeObject {
  const drivers = Object.entries(limits).map(([driver, count]) => ({
    name: driver,
    nodeID: name,
    allocatable: count === undefined ? undefined : { count },
  }));
  return { apiVersion: storageApi, kind: 'CSINode', metadata: { name }, spec: { drivers } };
}

export function attachment(attached: KubeObject, nodeName: string): KubeObject {
  const persistentVolumeName = attached.metadata.name ?? '';
  const attacher = (attached.spec?.csi as { driver: string }).driver;
  const metadata = { name: `${persistentVolumeName}-${nodeName}` };
  const spec = { attacher, nodeName, source: { persistentVolumeName } };
  return { apiVersion: storageApi, kind: 'VolumeAttachment', metadata, spec };
}
