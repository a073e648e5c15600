import { fields, readNamespace, readOwner, text } from '@taintdeck/kube/records';
import {
  groupBy,
  type ClusterRecord,
  type ControllerRecord,
  type OwnerReference,
  type PodRecord,
} from '@taintdeck/scheduling';
import { excerpt, type Place } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import type { RecordSet } from '../reading/record-set';
import type { Fields } from '../shape/checks';
import type { Neighbours, PodTemplate, Resource, TemplateReader } from './pod-template';

interface Entry {
  readonly resource: Resource;
  readonly templates: TemplateReader;
  readonly place: () => Place;
}

interface Adoption {
  readonly namespace: string;
  readonly owner: OwnerReference;
  readonly labels: readonly [key: string, value: string][];
}

const makesResources = new Set(['RayJob', 'RayService', 'ScheduledSparkApplication']);

const keyOf = (kind: string, namespace: string, name: string): string => `${kind}/${namespace}/${name}`;

/**
 * Turns each pod template of an operator's resource into a stand-in controller, owned by a workload that is
 * named after the resource. That waits for the end of the input, because one resource may borrow from another.
 */
export class StandIns {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly records: RecordSet,
    private readonly reading: Reading,
  ) {}

  add(kind: string, object: Fields, templates: TemplateReader, place: () => Place): void {
    const metadata = fields(object.metadata);
    const namespace = readNamespace(metadata);
    // Two manifests with one `generateName` make two objects.
    const stem = text(metadata.generateName) ?? '';
    let name = text(metadata.name) ?? stem;
    if (!metadata.name && this.entries.has(keyOf(kind, namespace, name)))
      name = `${stem}${this.entries.size + 1}`;
    const key = keyOf(kind, namespace, name);
    if (this.entries.has(key)) this.reading.note('manifest_repeated_object', place, { object: excerpt(key) });
    const resource = {
      kind,
      namespace,
      name,
      metadata,
      spec: fields(object.spec),
      status: fields(object.status),
    };
    this.entries.set(key, { resource, templates, place });
    this.records.checkCount(this.entries.size, place);
  }

  /** Adds the stand-ins, and returns all records, with each resource's pods under the template that made them. */
  finish(): ClusterRecord[] {
    const adoptions: Adoption[] = [];
    for (const entry of this.entries.values()) {
      const { namespace, metadata } = entry.resource;
      // Such as the RayCluster of a RayJob, which has the same templates.
      const maker = readOwner(metadata);
      if (
        maker &&
        makesResources.has(maker.kind) &&
        this.entries.has(keyOf(maker.kind, namespace, maker.name))
      )
        continue;
      const neighbours = this.neighboursOf(entry);
      for (const template of entry.templates(entry.resource, neighbours)) {
        const { madeAs, podLabels } = template;
        if (madeAs && neighbours.controller(madeAs.kind, madeAs.name)) continue;
        const owner = this.addStandIn(entry, template);
        if (podLabels) adoptions.push({ namespace, owner, labels: Object.entries(podLabels) });
      }
    }
    return adoptions.length === 0 ? this.records.records() : this.withPodsAdopted(adoptions);
  }

  private neighboursOf({ resource, place }: Entry): Neighbours {
    const { namespace } = resource;
    return {
      resource: (kind, name) => this.entries.get(keyOf(kind, namespace, name))?.resource,
      controller: (kind, name) => this.controller(kind, namespace, name),
      lacks: (kind, name) =>
        this.reading.note('manifest_reference_missing', place, {
          kind: resource.kind,
          name: excerpt(resource.name),
          needed: excerpt(`${kind} ${name}`),
        }),
    };
  }

  private controller(kind: string, namespace: string, name: string): ControllerRecord | undefined {
    const record = this.records.find(keyOf(kind, namespace, name));
    return record && 'template' in record ? record : undefined;
  }

  private addStandIn(
    { resource, place }: Entry,
    { part, replicas, template, podLabels }: PodTemplate,
  ): OwnerReference {
    const { kind, namespace, metadata } = resource;
    const name = part === undefined ? resource.name : `${resource.name}:${part}`;
    const owner = { kind, name, uid: part === undefined ? (text(metadata.uid) ?? '') : '' };
    const own = 'of' in template ? {} : template;
    const labels = { ...fields(fields(own.metadata).labels), ...podLabels };
    const record = this.records.slim('ReplicaSet', {
      metadata: {
        // No real ReplicaSet has a slash in its name.
        name: `${kind}/${name}`,
        namespace,
        labels: metadata.labels,
        annotations: metadata.annotations,
        creationTimestamp: metadata.creationTimestamp,
      },
      spec: { replicas, suspend: resource.spec.suspend, template: { metadata: { labels }, spec: own.spec } },
    });
    const borrowed = 'of' in template && {
      template: template.of.template,
      templateLabels: template.of.templateLabels,
    };
    this.records.put({ ...record, ...borrowed, owner, standIn: true }, place);
    return owner;
  }

  /** The pods stay without a controller, so that each is still judged by its own spec and its own volumes. */
  private withPodsAdopted(adoptions: readonly Adoption[]): ClusterRecord[] {
    const byLabel = groupBy(adoptions, ({ namespace, labels }) => [namespace, labels[0]].join());
    const ownerOf = ({ namespace, labels, owner }: PodRecord): OwnerReference | undefined => {
      if (owner && this.controller(owner.kind, namespace, owner.name)) return undefined;
      return Object.entries(labels)
        .flatMap((label) => byLabel.get([namespace, label].join()) ?? [])
        .find((adoption) => adoption.labels.every(([key, value]) => labels[key] === value))?.owner;
    };
    return this.records.records().map((record) => {
      if (record.kind !== 'Pod') return record;
      const owner = ownerOf(record);
      return owner ? { ...record, owner } : record;
    });
  }
}
