export interface ManifestLimits {
  /** All sources together, with what their aliases expand to. */
  readonly totalBytes: number;
  /** One document, or one item of a list. An API server refuses a request of more than 3 MiB. */
  readonly objectBytes: number;
  /** A YAML list up to this size is parsed whole, so that its items can share anchors. */
  readonly wholeListBytes: number;
  readonly depth: number;
  /** Values that the aliases of one document may expand to. */
  readonly aliasedValues: number;
  readonly objects: number;
}

export const mebibyte = 1024 * 1024;

export const defaultLimits: ManifestLimits = {
  totalBytes: 4096 * mebibyte,
  objectBytes: 8 * mebibyte,
  wholeListBytes: 2 * mebibyte,
  depth: 200,
  aliasedValues: 500_000,
  objects: 1_000_000,
};
