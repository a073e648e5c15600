import type { Labels, NodeSelectorTerm, Toleration } from './basics';

export const admissionPlugins = [
  'ExtendedResourceToleration',
  'PodTolerationRestriction',
  'PodNodeSelector',
  'OpenShiftProjectSelector',
] as const;
export type AdmissionPlugin = (typeof admissionPlugins)[number];

export type AdmissionSettings = Readonly<Partial<Record<AdmissionPlugin, boolean>>>;

export interface PluginStatus {
  readonly on: boolean;
  /** What decided it, strongest first. `default`: nothing did, and upstream Kubernetes has it off. */
  readonly source: 'setting' | 'pods' | 'platform' | 'namespace' | 'default';
}

/** What the plugins that are on do to the pods of one namespace. */
export interface NamespaceRules {
  readonly nodeSelector: Labels;
  readonly defaultTolerations: readonly Toleration[];
  /** Empty allows everything. */
  readonly allowedTolerations: readonly Toleration[];
}

/** What admission is taken to do in a cluster. It keeps its identity until that changes. */
export interface Admission {
  /** `AKS`, `EKS`, `GKE` or `OpenShift`. */
  readonly platform: string | null;
  readonly plugins: Readonly<Record<AdmissionPlugin, PluginStatus>>;
  /** Only the namespaces that have rules. */
  readonly namespaces: ReadonlyMap<string, NamespaceRules>;
  /** Those of every Kueue ResourceFlavor. Kueue adds one flavor's to a workload that it admits. */
  readonly queueTolerations: readonly Toleration[];
}

/** What something, a plugin or a webhook, adds to a workload's pods. */
export interface Injected {
  readonly tolerations: readonly Toleration[];
  readonly nodeSelector: Labels;
  /** Set when it differs from the template's. */
  readonly requiredAffinity?: readonly NodeSelectorTerm[];
  readonly schedulerName?: string;
}
