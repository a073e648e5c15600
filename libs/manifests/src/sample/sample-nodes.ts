import type { Blueprint, EmptyPool, KubernetesObject, PoolName } from './blueprint';
import type { ObjectStamp } from './object-stamp';

export interface SampleNode {
  readonly pool: PoolName;
  /** Such as `gpu-02`. */
  readonly shortName: string;
  /** Whether the scheduler would treat it like the rest of its pool. */
  readonly usual: boolean;
  readonly zone: string;
  readonly ageMinutes: number;
  readonly unreachable: boolean;
  readonly object: KubernetesObject;
}

const day = 24 * 60;

export function sampleNodes(blueprint: Blueprint, stamp: ObjectStamp): SampleNode[] {
  const { region } = blueprint.labels;
  return blueprint.pools.flatMap((pool) =>
    Array.from({ length: pool.size }, (_, index) => {
      const shortName = `${pool.name}-${String(index + 1).padStart(2, '0')}`;
      const name = `${blueprint.nodePrefix}-${shortName}`;
      const odd = pool.odd?.[index + 1];
      const zone = region + 'abc'.charAt(index % 3);
      const unreachable = odd?.unreachable ?? false;
      const taints = odd?.taints ?? pool.taints;
      const ageMinutes = odd?.ageMinutes ?? (41 - index) * day;
      const object = stamp.stored('v1', 'Node', ageMinutes, {
        metadata: {
          name,
          labels: {
            'kubernetes.io/hostname': name,
            'kubernetes.io/os': 'linux',
            'kubernetes.io/arch': 'amd64',
            'node.kubernetes.io/instance-type': pool.machine,
            'topology.kubernetes.io/region': region,
            'topology.kubernetes.io/zone': zone,
            [blueprint.poolLabel]: pool.name,
            pool: pool.name,
          },
        },
        spec: { ...(taints.length > 0 && { taints }), ...(odd?.cordoned && { unschedulable: true }) },
        status: {
          capacity: pool.allocatable,
          allocatable: pool.allocatable,
          conditions: [{ type: 'Ready', status: unreachable ? 'Unknown' : 'True' }],
        },
      });
      return { pool: pool.name, shortName, usual: odd === undefined, zone, ageMinutes, unreachable, object };
    }),
  );
}

export function sampleNodePool({ name, taints }: EmptyPool, stamp: ObjectStamp): KubernetesObject {
  const requirements = [
    { key: 'kubernetes.io/os', operator: 'In', values: ['linux'] },
    { key: 'karpenter.sh/capacity-type', operator: 'In', values: ['spot'] },
  ];
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', name: 'default' };
  return stamp.stored('karpenter.sh/v1', 'NodePool', 30 * day, {
    metadata: { name },
    spec: {
      limits: { cpu: '256' },
      template: { metadata: { labels: { pool: name } }, spec: { taints, requirements, nodeClassRef } },
    },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
}
