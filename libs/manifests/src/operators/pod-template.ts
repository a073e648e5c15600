import type { ControllerKind, ControllerRecord, Labels } from '@taintdeck/scheduling';
import type { Fields } from '../shape/checks';

/** An operator's resource. */
export interface Resource {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly metadata: Fields;
  readonly spec: Fields;
  readonly status: Fields;
}

/** The rest of the input, within the resource's namespace. */
export interface Neighbours {
  resource(kind: string, name: string): Resource | undefined;
  controller(kind: string, name: string): ControllerRecord | undefined;
  /** Says that the resource cannot be judged without another object. */
  lacks(kind: string, name: string): void;
}

/** One sort of pod that a resource makes. */
export interface PodTemplate {
  /** Such as `head`, where the resource has several. */
  readonly part?: string;
  readonly replicas: number;
  /** As in a Deployment, or another controller whose template is borrowed. */
  readonly template:
    { readonly metadata?: unknown; readonly spec?: unknown } | { readonly of: ControllerRecord };
  /** What the operator labels these pods with, by which those in a dump are known. */
  readonly podLabels?: Labels;
  /** The controller that the operator makes for it, which is judged instead where the input holds it. */
  readonly madeAs?: { readonly kind: ControllerKind; readonly name: string };
}

export type TemplateReader = (resource: Resource, neighbours: Neighbours) => PodTemplate[];
