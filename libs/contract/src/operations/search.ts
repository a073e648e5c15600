import { z } from 'zod';
import { operation } from '../operation';
import { atParam, clusterFilter, named, type Shape } from '../shape';
import { gapFields } from './gaps';
import { unreadClusters } from './taints';

export const searchHit = named(
  'SearchHit',
  z.object({
    type: z.string().describe('`cluster`, `taint-key`, `node`, `workload` or `pod`.'),
    cluster: z.string().nullable(),
    kind: z.string().nullable(),
    namespace: z.string().nullable(),
    name: z.string(),
  }),
);
export type SearchHit = Shape<typeof searchHit>;

export const searchFleet = operation({
  name: 'search',
  method: 'GET',
  path: '/search',
  summary: 'Find clusters, taint keys, nodes, workloads and pods by name, best first',
  access: 'read',
  params: z.object({
    q: z.string().trim().min(1).max(600).describe('Part of a name, or of `namespace/name`.'),
    ...clusterFilter,
    ...atParam,
    limit: z.int().min(1).max(50).default(6).describe('For each type.'),
  }),
  output: named(
    'SearchResult',
    z.object({ items: z.array(searchHit), missing: unreadClusters, ...gapFields }),
  ),
});
