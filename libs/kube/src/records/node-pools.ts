import type { PoolRecord, Requirement } from '@taintdeck/scheduling';
import { fields, fieldsAt, stringMap, text, type Fields } from './fields';
import { findCondition, readIdentity } from './metadata';
import { readRequirements, readResources, readTaints } from './node-rules';

/** A Karpenter NodePool. */
export function slimNodePool(pool: Fields): PoolRecord {
  const metadata = fields(pool.metadata);
  const identity = readIdentity('NodePool', metadata, '');
  const spec = fields(pool.spec);
  const status = fields(pool.status);
  const template = fieldsAt(spec, 'template', 'spec');
  const labels = fieldsAt(spec, 'template', 'metadata', 'labels');
  const ready = (findCondition(status, 'Ready').status ?? 'True') === 'True';
  const isStatic = spec.replicas != null;
  return {
    kind: 'NodePool',
    ...identity,
    labels: stringMap({ ...labels, 'karpenter.sh/nodepool': identity.name }),
    requirements: (readRequirements(template.requirements) ?? []).map(withStrictBound),
    taints: readTaints(template.taints),
    allocatable: {},
    canGrow: ready && !isStatic && text(metadata.deletionTimestamp) === null && !isAtLimit(spec, status),
    replicas: null,
  };
}

function withStrictBound(requirement: Requirement): Requirement {
  const { key, operator, values = [] } = requirement;
  if (operator !== 'Gte' && operator !== 'Lte') return requirement;
  const step = operator === 'Gte' ? -1 : 1;
  return { key, operator: operator.slice(0, 2), values: values.map((value) => String(Number(value) + step)) };
}

function isAtLimit(spec: Fields, status: Fields): boolean {
  const used = readResources({ nodes: status.nodes ?? 0, ...fields(status.resources) });
  return Object.entries(readResources(spec.limits)).some(([name, limit]) => {
    // A limit of no devices only rules out the instance types that have them.
    const forbidsDevice = limit === 0 && name.includes('/');
    return !forbidsDevice && (used[name] ?? 0) >= limit;
  });
}
