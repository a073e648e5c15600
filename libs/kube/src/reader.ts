import { supportingKinds, type RecordKind, type Subject } from '@taintdeck/scheduling';
import pLimit from 'p-limit';
import type { Connection } from './connection/connection';
import { isMissing } from './connection/failures';
import { Transport } from './connection/transport';
import { policyGroup, policyPlurals, type PolicyKind, type PolicyObject } from './api/admission-policies';
import { Discovery } from './api/discovery';
import { readFingerprint } from './api/fingerprint';
import { editRules, readRules, supportingRules, type RbacRule } from './rbac';
import { Interner, slim, type RecordOf } from './records';
import { fields, fieldsAt, stringMap, text } from './records/fields';
import { isAddressable, objectPath, resources } from './api/resources';

export interface AccessCheck {
  readonly verb: string;
  readonly group: string;
  readonly resource: string;
  readonly purpose: 'read' | 'edit';
  /** Without it, some answers about placement are unknown, and all else works. */
  readonly optional?: true;
  readonly allowed: boolean;
}

/** A person is usually waiting for these answers. */
const silenceSeconds = 15;

/** One-off reads that bypass every cache. It cannot change a cluster. */
export class KubeReader {
  private readonly transport: Transport;
  private readonly interner = new Interner(256);

  constructor(connection: Connection) {
    this.transport = new Transport(connection);
  }

  /** Such as `v1.34.3`. */
  async version(): Promise<string> {
    const version = text((await this.transport.json({ path: '/version', silenceSeconds })).gitVersion);
    if (version === null) throw this.transport.notKubernetes();
    return version;
  }

  fingerprint(withinSeconds = silenceSeconds): Promise<string | null> {
    return readFingerprint(this.transport, { silenceSeconds: withinSeconds });
  }

  /** The name under which the API server knows this credential. Asking needs no right. */
  async userName(): Promise<string> {
    const review = await this.transport.json({
      method: 'POST',
      path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
      body: { type: 'application/json', text: '{}' },
      silenceSeconds,
    });
    const name = text(fieldsAt(review, 'status', 'userInfo').username);
    if (name === null) throw this.transport.notKubernetes();
    return name;
  }

  async readPolicy(kind: PolicyKind, name: string): Promise<PolicyObject | null> {
    try {
      const path = `/apis/${policyGroup}/v1/${policyPlurals[kind]}/${name}`;
      const { metadata, spec } = await this.transport.json({ path, silenceSeconds });
      return { kind, name, annotations: stringMap(fields(metadata).annotations), spec: fields(spec) };
    } catch (error) {
      if (isMissing(error)) return null;
      throw error;
    }
  }

  async read<Kind extends RecordKind>(
    kind: Kind,
    namespace: string | null,
    name: string,
  ): Promise<RecordOf<Kind> | null> {
    if (!isAddressable(name) || (namespace !== null && !isAddressable(namespace))) return null;
    try {
      const object = await this.transport.json({ path: objectPath(kind, namespace, name), silenceSeconds });
      if (text(fields(object.metadata).uid) === null) throw this.transport.notKubernetes();
      return slim(kind, object, this.interner);
    } catch (error) {
      if (isMissing(error)) return null;
      throw error;
    }
  }

  /**
   * Asks the API server about each right in the editing manifest, but for custom resources that it does not serve.
   * Admission can still refuse a write.
   */
  async checkAccess(): Promise<AccessCheck[]> {
    const discovery = new Discovery(this.transport);
    const versions = await Promise.all(
      supportingKinds.map((kind) => discovery.versionOf(kind, { silenceSeconds }).catch(() => 'unknown')),
    );
    const served = supportingKinds.filter((_kind, index) => versions[index] !== null);
    const limit = pLimit(6);
    const review = (
      rules: readonly RbacRule[],
      purpose: AccessCheck['purpose'],
      optional?: true,
    ): Promise<AccessCheck>[] =>
      rules.flatMap(({ apiGroups: [group = ''], resources, resourceNames, verbs }) =>
        resources.flatMap((resource) =>
          verbs.map((verb) =>
            limit(async () => {
              const allowed = await this.isAllowed(verb, group, resource, { name: resourceNames?.[0] });
              return { verb, group, resource, purpose, optional, allowed };
            }),
          ),
        ),
      );
    return Promise.all([
      ...review(readRules, 'read'),
      ...review(supportingRules(served), 'read', true),
      ...review(editRules, 'edit'),
    ]).finally(() => {
      limit.clearQueue();
    });
  }

  /** By RBAC alone. Admission can still refuse the write. */
  mayPatch({ kind, namespace, name }: Subject & { readonly kind: RecordKind }): Promise<boolean> {
    const { group, plural } = resources[kind];
    return this.isAllowed('patch', group, plural, { name, namespace: namespace ?? undefined });
  }

  close(): void {
    this.transport.close();
  }

  private async isAllowed(
    verb: string,
    group: string,
    path: string,
    object: { readonly name?: string; readonly namespace?: string },
  ): Promise<boolean> {
    const [resource, subresource] = path.split('/');
    const spec = { resourceAttributes: { verb, group, resource, subresource, ...object } };
    const review = await this.transport.json({
      method: 'POST',
      path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
      body: { type: 'application/json', text: JSON.stringify({ spec }) },
      silenceSeconds,
    });
    return fields(review.status).allowed === true;
  }
}
