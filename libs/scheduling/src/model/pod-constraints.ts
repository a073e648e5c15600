import type { LabelSelector } from './basics';

/** What the occupancy stage reads of a pod spec, beside its requests. A field at its default is absent. */
export interface PodConstraints {
  /** Absent for `default-scheduler`. */
  readonly schedulerName?: string;
  readonly schedulingGates?: readonly string[];
  /** Admission sets it on a pod, from `priorityClassName`. */
  readonly priority?: number;
  readonly priorityClassName?: string;
  /** `preemptionPolicy: Never`. */
  readonly neverPreempts?: true;
  /** Of app containers and sidecars. Under `hostNetwork`, every container port is one. */
  readonly hostPorts?: readonly HostPort[];
  /** Required terms only. */
  readonly podAffinity?: readonly PodAffinityTerm[];
  readonly podAntiAffinity?: readonly PodAffinityTerm[];
  /** `DoNotSchedule` constraints only. */
  readonly spread?: readonly SpreadConstraint[];
  /** Only those that can decide placement. */
  readonly volumes?: readonly PodVolume[];
}

export interface HostPort {
  readonly port: number;
  /** `TCP` where the spec gives none. */
  readonly protocol: string;
  /** `0.0.0.0` where the spec gives none. */
  readonly ip: string;
}

export interface PodAffinityTerm {
  readonly topologyKey: string;
  /** Null matches no pod. */
  readonly selector: LabelSelector | null;
  readonly namespaces?: readonly string[];
  readonly namespaceSelector?: LabelSelector;
  readonly matchLabelKeys?: readonly string[];
  readonly mismatchLabelKeys?: readonly string[];
}

export interface SpreadConstraint {
  readonly topologyKey: string;
  readonly maxSkew: number;
  readonly selector: LabelSelector | null;
  readonly minDomains?: number;
  readonly matchLabelKeys?: readonly string[];
  /** `nodeAffinityPolicy: Ignore`. */
  readonly ignoresAffinity?: true;
  /** `nodeTaintsPolicy: Honor`. */
  readonly honorsTaints?: true;
}

export type PodVolume =
  | { readonly type: 'claim'; readonly name: string; readonly claimName: string }
  | { readonly type: 'ephemeral'; readonly name: string; readonly spec: ClaimSpec }
  | InlineDisk;

/** An AWS EBS, GCE PD, iSCSI or RBD volume that the pod names directly. */
export interface InlineDisk {
  readonly type: 'disk';
  readonly name: string;
  /** Equal for one disk: the kind of source, then its volume id, disk name, IQN, or pool and image. */
  readonly id: string;
  /** Read-only, and of a kind that two readers may share on one node. */
  readonly shareable: boolean;
}

export interface ClaimSpec {
  /** The beta annotation wins over the field. Null when neither is set; the empty string asks for no class. */
  readonly storageClass: string | null;
  readonly accessModes: readonly string[];
  readonly bytes: number;
  /** `volumeMode: Block`. */
  readonly block?: true;
  readonly selector?: LabelSelector;
  readonly attributesClass?: string;
}
