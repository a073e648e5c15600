import type { NodeSelectorTerm, VolumeRecord } from '@taintdeck/scheduling';
import { fields, text, type Fields } from './fields';

interface Migration {
  /** The field of a PersistentVolume's spec, and the field of that which names the disk. */
  readonly source: readonly [string, string];
  readonly provisioner: string;
  readonly driver: string;
  /** The node label in which the driver states the zone, where migration rewrites node affinity to it. */
  readonly zoneKey?: string;
}

/** The plugins whose volumes the scheduler treats as their CSI driver's. */
const migrations: readonly Migration[] = [
  {
    source: ['awsElasticBlockStore', 'volumeID'],
    provisioner: 'kubernetes.io/aws-ebs',
    driver: 'ebs.csi.aws.com',
    zoneKey: 'topology.ebs.csi.aws.com/zone',
  },
  {
    source: ['gcePersistentDisk', 'pdName'],
    provisioner: 'kubernetes.io/gce-pd',
    driver: 'pd.csi.storage.gke.io',
    zoneKey: 'topology.gke.io/zone',
  },
  {
    source: ['cinder', 'volumeID'],
    provisioner: 'kubernetes.io/cinder',
    driver: 'cinder.csi.openstack.org',
    zoneKey: 'topology.cinder.csi.openstack.org/zone',
  },
  { source: ['azureDisk', 'diskURI'], provisioner: 'kubernetes.io/azure-disk', driver: 'disk.csi.azure.com' },
  {
    source: ['portworxVolume', 'volumeID'],
    provisioner: 'kubernetes.io/portworx-volume',
    driver: 'pxd.portworx.com',
  },
];

const zoneKeys = ['topology.kubernetes.io/zone', 'failure-domain.beta.kubernetes.io/zone'];

function migrationOf(volumeSpec: Fields): Migration | undefined {
  return migrations.find(({ source: [source] }) => volumeSpec[source] != null);
}

export function csiDriverOfProvisioner(provisioner: string): string {
  return migrations.find((each) => each.provisioner === provisioner)?.driver ?? provisioner;
}

export function csiSourceOf(volumeSpec: Fields): VolumeRecord['csi'] {
  if (volumeSpec.csi != null) {
    const { driver, volumeHandle } = fields(volumeSpec.csi);
    return { driver: text(driver) ?? '', handle: text(volumeHandle) ?? '' };
  }
  const migration = migrationOf(volumeSpec);
  if (!migration) return null;
  const [source, name] = migration.source;
  const handle = text(fields(volumeSpec[source])[name]) ?? '';
  return { driver: migration.driver, handle: handle.replace(/^aws:\/\/[^/]*\//, '') };
}

/**
 * The scheduler matches the translated terms on a node that has migrated the plugin, and the written ones on any
 * other, so both are kept. The volume's zone labels need no term: the VolumeZone filter reads them.
 */
export function withCsiTopology(volumeSpec: Fields, terms: NodeSelectorTerm[]): NodeSelectorTerm[] {
  const zoneKey = migrationOf(volumeSpec)?.zoneKey;
  if (zoneKey === undefined) return terms;
  const translate = (key: string): string => {
    if (zoneKeys.includes(key)) return zoneKey;
    return key === 'failure-domain.beta.kubernetes.io/region' ? 'topology.kubernetes.io/region' : key;
  };
  const translated = terms
    .filter((term) => term.matchExpressions?.some(({ key }) => translate(key) !== key))
    .map((term) => ({
      ...term,
      matchExpressions: term.matchExpressions?.map((each) => ({ ...each, key: translate(each.key) })),
    }));
  return [...terms, ...translated];
}
