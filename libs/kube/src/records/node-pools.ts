import type { PoolRecord, Requirement, Resources } from '@taintdeck/scheduling';
import { fields, fieldsAt, stringMap, text, type Fields } from './fields';
import { findCondition, readIdentity } from './metadata';
import { readRequirements, readResources, readTaints, unlessMalformed } from './node-rules';

/** A Karpenter NodePool. */
export function slimNodePool(pool: Fields): PoolRecord {
  const metadata = fields(pool.metadata);
  const identity = readIdentity('NodePool', metadata, '');
  const spec = fields(pool.spec);
  const status = fields(pool.status);
  const template = fieldsAt(spec, 'template', 'spec');
  const labels = fieldsAt(spec, 'template', 'metadata', 'labels');
  const ready = (findCondition(status, 'Ready').status ?? 'True') === 'True';
  const headroom = unlessMalformed(() => headroomOf(spec, status));
  // A limit of no devices only rules out the instance types that have them.
  const atLimit = Object.entries(headroom).some(([name, left]) => left <= 0 && !name.includes('/'));
  const isStatic = spec.replicas != null;
  return {
    kind: 'NodePool',
    ...identity,
    labels: stringMap({ ...labels, 'karpenter.sh/nodepool': identity.name }),
    requirements: (readRequirements(template.requirements) ?? []).map(withStrictBound),
    taints: readTaints(template.taints),
    allocatable: {},
    ...(spec.limits != null && { headroom }),
    canGrow: ready && !isStatic && text(metadata.deletionTimestamp) === null && !atLimit,
    replicas: null,
  };
}

function withStrictBound(requirement: Requirement): Requirement {
  const { key, operator, values = [] } = requirement;
  if (operator !== 'Gte' && operator !== 'Lte') return requirement;
  const step = operator === 'Gte' ? -1 : 1;
  return { key, operator: operator.slice(0, 2), values: values.map((value) => String(Number(value) + step)) };
}

function headroomOf(spec: Fields, status: Fields): Resources {
  const used = readResources({ nodes: status.nodes ?? 0, ...fields(status.resources) });
  const limits = Object.entries(readResources(spec.limits));
  return Object.fromEntries(limits.map(([name, limit]) => [name, Math.max(0, limit - (used[name] ?? 0))]));
}
