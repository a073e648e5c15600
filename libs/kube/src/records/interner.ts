import type {
  ClusterRecord,
  Labels,
  OwnerReference,
  PlacementSpec,
  PodConstraints,
  PodVolume,
} from '@taintdeck/scheduling';
import { stringMap } from './fields';
import { readTolerations } from './node-rules';

/** Two generations of a map: an entry that goes unused for a whole generation is forgotten. */
class Pool<Value> {
  private young = new Map<string, Value>();
  private old = new Map<string, Value>();

  constructor(private readonly generationSize: number) {}

  get size(): number {
    return this.young.size + this.old.size;
  }

  share(key: string, create: () => Value): Value {
    const recent = this.young.get(key);
    if (recent !== undefined) return recent;
    const value = this.old.get(key) ?? create();
    if (this.young.size >= this.generationSize) {
      this.old = this.young;
      this.young = new Map();
    }
    this.young.set(key, value);
    return value;
  }
}

/** A claim that is numbered, as a StatefulSet's or an operator's are, is taken to be one pod's own. */
function hasOwnClaim(constraints: PodConstraints | undefined): boolean {
  return (
    constraints?.volumes?.some((volume) => volume.type === 'claim' && /-\d+$/.test(volume.claimName)) ?? false
  );
}

/**
 * Makes equal parts of records one object, which is what lets 150,000 pods fit in memory.
 * Its tables are bounded, so sharing is likely and never certain: identity proves equality, not the reverse.
 */
export class Interner {
  // Separate pools, so that labels unique to one pod cannot push out the specs that thousands share.
  private readonly strings: Pool<string>;
  private readonly labelSets: Pool<Labels>;
  private readonly owners: Pool<OwnerReference>;
  private readonly specs: Pool<PlacementSpec>;
  private readonly parts: Pool<object>;

  constructor(generationSize = 8192) {
    this.strings = new Pool(generationSize * 4);
    this.labelSets = new Pool(generationSize);
    this.owners = new Pool(generationSize);
    this.specs = new Pool(generationSize);
    this.parts = new Pool(generationSize);
  }

  get size(): number {
    return this.strings.size + this.labelSets.size + this.owners.size + this.specs.size + this.parts.size;
  }

  string<Text extends string | null>(value: Text): Text {
    return value === null ? value : (this.strings.share(value, () => value) as Text);
  }

  labels(labels: Labels): Labels {
    return this.labelSets.share(JSON.stringify(labels), () =>
      Object.fromEntries(Object.entries(labels).map(([key, value]) => [key, this.string(value)])),
    );
  }

  owner(owner: OwnerReference | null): OwnerReference | null {
    if (owner === null) return null;
    const { kind, name, uid } = owner;
    return this.owners.share(`${kind}/${uid}/${name}`, () => ({ kind: this.string(kind), name, uid }));
  }

  /** Any other JSON value: a list of taints, a map of resources, a selector. */
  part<Part extends object | null>(value: Part): Part {
    return value === null ? value : (this.parts.share(JSON.stringify(value), () => value) as Part);
  }

  spec(spec: PlacementSpec): PlacementSpec {
    const fromSharedParts = (): PlacementSpec => ({
      ...spec,
      tolerations: this.part(spec.tolerations),
      nodeSelector: this.part(spec.nodeSelector),
      requiredAffinity: this.part(spec.requiredAffinity),
      requests: this.part(spec.requests),
      unmodelled: this.part(spec.unmodelled),
      ...(spec.constraints && { constraints: this.constraints(spec.constraints) }),
    });
    // Each daemon pod is pinned to its node by name, so its spec is unique although its parts are not.
    const pinned = spec.requiredAffinity?.some((term) => term.matchFields !== undefined) ?? false;
    const unique = pinned || hasOwnClaim(spec.constraints);
    return unique ? fromSharedParts() : this.specs.share(JSON.stringify(spec), fromSharedParts);
  }

  private constraints(constraints: PodConstraints): PodConstraints {
    const { volumes, ...others } = constraints;
    if (!volumes || !hasOwnClaim(constraints)) return this.part(constraints);
    const shared = (volume: PodVolume): PodVolume =>
      volume.type === 'claim'
        ? { type: 'claim', name: this.string(volume.name), claimName: volume.claimName }
        : this.part(volume);
    return { ...this.part(others), volumes: volumes.map(shared) };
  }

  /** Shares the parts of a record that was parsed from stored JSON. */
  adopt<Adopted extends ClusterRecord>(record: Adopted): Adopted {
    return { ...record, kind: this.string(record.kind), ...this.sharedPartsOf(record) };
  }

  private sharedPartsOf(record: ClusterRecord): object {
    switch (record.kind) {
      case 'Node':
        return {
          name: this.string(record.name),
          labels: this.labels(stringMap(record.labels)),
          taints: this.part(record.taints),
          allocatable: this.part(record.allocatable),
          markers: this.labels(stringMap(record.markers)),
        };
      case 'Pod':
        return {
          namespace: this.string(record.namespace),
          generateName: this.string(record.generateName),
          owner: this.owner(record.owner),
          labels: this.labels(stringMap(record.labels)),
          spec: this.storedSpec(record.spec),
          nodeName: this.string(record.nodeName),
          phase: this.string(record.phase),
          createdAt: this.string(record.createdAt),
          scheduledAt: this.string(record.scheduledAt),
        };
      case 'PodDisruptionBudget':
        return { namespace: this.string(record.namespace), selector: this.part(record.selector) };
      case 'RuntimeClass':
        return { tolerations: this.part(record.tolerations) };
      case 'PersistentVolumeClaim':
        return { namespace: this.string(record.namespace), spec: this.part(record.spec) };
      case 'PersistentVolume':
        return {
          labels: this.labels(record.labels),
          nodeAffinity: this.part(record.nodeAffinity),
          storageClass: this.string(record.storageClass),
          accessModes: this.part(record.accessModes),
          csi: record.csi && { driver: this.string(record.csi.driver), handle: record.csi.handle },
        };
      case 'CSINode':
        return { attachLimits: this.part(record.attachLimits) };
      case 'VolumeAttachment':
        return { nodeName: this.string(record.nodeName) };
      default:
        if (!('template' in record)) return {};
        return {
          namespace: this.string(record.namespace),
          owner: this.owner(record.owner),
          template: this.storedSpec(record.template),
          templateLabels: this.labels(stringMap(record.templateLabels)),
          markers: this.labels(stringMap(record.markers)),
        };
    }
  }

  /** Postgres' jsonb reorders keys; this restores the order in which `slim` writes them. */
  private storedSpec(spec: PlacementSpec): PlacementSpec {
    return this.spec({
      tolerations: readTolerations(spec.tolerations),
      nodeSelector: stringMap(spec.nodeSelector),
      requiredAffinity: spec.requiredAffinity,
      nodeName: spec.nodeName,
      hostNetwork: spec.hostNetwork,
      runtimeClassName: spec.runtimeClassName,
      requests: spec.requests,
      unmodelled: spec.unmodelled,
      ...(spec.constraints && { constraints: spec.constraints }),
    });
  }
}
