import type { ControlPlane, Taintdeck } from '@taintdeck/lab';

/** Measured values by name. The name ends in its unit. */
export type Figures = Record<string, number>;

export interface Bench {
  readonly plane: ControlPlane;
  /** Watches the plane as the cluster `bench`. */
  readonly server: Taintdeck;
  readonly nodeCount: number;
}
