export type Labels = Readonly<Record<string, string>>;

/** Amounts by resource name: millicores for `cpu`, whole units (bytes, devices, pods) for the rest. */
export type Resources = Readonly<Record<string, number>>;

/** Why something is so, as a code with parameters. The message catalogue turns it into a sentence. */
export interface Reason {
  readonly code: string;
  readonly params: Readonly<Record<string, string | number>>;
}

/** Effects and operators are plain strings, so that one from a newer Kubernetes is kept and shown. */
export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
  readonly timeAdded?: string;
}

export interface Toleration {
  readonly key?: string;
  readonly operator?: string;
  readonly value?: string;
  readonly effect?: string;
  readonly tolerationSeconds?: number;
}

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: readonly string[];
}

export interface NodeSelectorTerm {
  readonly matchExpressions?: readonly Requirement[];
  readonly matchFields?: readonly Requirement[];
}

export interface LabelSelector {
  readonly matchLabels?: Labels;
  readonly matchExpressions?: readonly Requirement[];
}

export interface ObjectRecord {
  /** `Kind/namespace/name` for an object from a file that gives none. */
  readonly uid: string;
  readonly name: string;
  /** Empty for an object from a file that gives none. */
  readonly resourceVersion: string;
  readonly createdAt: string | null;
}
