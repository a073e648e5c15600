import { createHash } from 'node:crypto';
import type { PolicyMode } from '@taintdeck/contract';
import { policyGroup, policyNames, type PolicyObject } from '@taintdeck/kube';
import { stringify as canonical } from 'safe-stable-stringify';
import { stringify } from 'yaml';
import type { Checks } from './cel';
import { nodeChecks } from './node-checks';
import type { Terms } from './terms';
import { tolerationChecks } from './toleration-checks';

/** The digest of the spec as it was generated, which tells an edit by hand from a policy that is only old. */
export const digestAnnotation = 'taintdeck/spec-digest';

/** An API server takes 256 KiB of annotations, and `kubectl apply` copies each object into one. */
const plainApplyBytes = 250 * 1024;

const actions: Record<PolicyMode, string[]> = { warn: ['Warn', 'Audit'], deny: ['Deny', 'Audit'] };

export function digestOf(spec: PolicyObject['spec']): string {
  return createHash('sha256').update(canonical(spec)).digest('hex');
}

/** Always the same four objects, whatever the terms. Only the bindings depend on the mode. */
export function policyObjects(terms: Terms, mode: PolicyMode): PolicyObject[] {
  // A write to the status cannot change the spec, but it can change labels.
  const nodes = policySpec({ '': ['nodes', 'nodes/status'] }, nodeChecks(terms));
  const workloads = {
    '': ['pods', 'replicationcontrollers'],
    apps: ['daemonsets', 'deployments', 'replicasets', 'statefulsets'],
    batch: ['cronjobs', 'jobs'],
  };
  return [
    objectOf('ValidatingAdmissionPolicy', policyNames.nodes, nodes),
    objectOf(
      'ValidatingAdmissionPolicy',
      policyNames.tolerations,
      policySpec(workloads, tolerationChecks(terms)),
    ),
    ...Object.values(policyNames).map((policyName) =>
      objectOf('ValidatingAdmissionPolicyBinding', policyName, {
        policyName,
        validationActions: actions[mode],
      }),
    ),
  ];
}

export function yamlOf(objects: readonly PolicyObject[]): string {
  const documents = objects.map(({ kind, name, annotations, spec }) =>
    stringify(
      { apiVersion: `${policyGroup}/v1`, kind, metadata: { name, annotations }, spec },
      // Kubernetes reads YAML 1.1, where more words need quotes.
      { aliasDuplicateObjects: false, lineWidth: 0, compat: 'yaml-1.1' },
    ),
  );
  return documents.join('---\n');
}

export function needsServerSideApply(objects: readonly PolicyObject[]): boolean {
  // Go's JSON spells each of these in six bytes.
  const bytesOf = (spec: object): number =>
    Buffer.byteLength(JSON.stringify(spec).replace(/[<>&]/g, '\\u0000'));
  return objects.some(({ spec }) => bytesOf(spec) > plainApplyBytes);
}

function objectOf(kind: PolicyObject['kind'], name: string, spec: PolicyObject['spec']): PolicyObject {
  return { kind, name, annotations: { [digestAnnotation]: digestOf(spec) }, spec };
}

/** With every default written out, so that the API server stores exactly this. */
function policySpec(resourcesByGroup: Record<string, string[]>, checks: Checks): PolicyObject['spec'] {
  return {
    // An error counts as a breach. The match conditions let exempt identities through before any grant is evaluated.
    failurePolicy: 'Fail',
    matchConstraints: {
      matchPolicy: 'Equivalent',
      namespaceSelector: {},
      objectSelector: {},
      resourceRules: Object.entries(resourcesByGroup).map(([group, resources]) => ({
        apiGroups: [group],
        apiVersions: ['v1'],
        operations: ['CREATE', 'UPDATE'],
        resources,
        scope: '*',
      })),
    },
    ...checks,
    validations: checks.validations.map((validation) => ({ ...validation, reason: 'Forbidden' })),
  };
}
