import { z } from 'zod';
import { reason, subject, taint } from '../kubernetes-shapes';
import { operation } from '../operation';
import { atParam, clusterFilter, named, pageFields, pageParams, type Shape } from '../shape';
import { gapFields } from './gaps';
import { taintMatch, sourcedToleration } from './verdict';

export const datedTaint = named(
  'DatedTaint',
  z.object({
    ...taint.shape,
    since: z.string().nullable(),
    sinceExact: z.boolean().describe('False when the taint may be older than `since`.'),
    changeId: z.string().nullable(),
    planId: z.string().nullable(),
    known: named(
      'KnownTaint',
      z.object({
        owner: reason,
        edit: z.string().describe('Whether people should edit it: `no`, `stuck`, `pool`, `care` or `yes`.'),
        advice: reason,
      }),
    ).nullable(),
  }),
);
export type DatedTaint = Shape<typeof datedTaint>;

export const unreadClusters = z
  .array(named('UnreadCluster', z.object({ cluster: z.string(), reason })))
  .describe('Clusters that are left out, wholly or in part, and why.');

const inFleet = { ...clusterFilter, ...atParam, ...pageParams };
const key = z.string().min(1).max(317);

export const listTaintKeys = operation({
  name: 'taintKeys',
  method: 'GET',
  path: '/taint-keys',
  summary: 'List the taint keys that nodes carry',
  access: 'read',
  params: z.object({ ...inFleet, search: z.string().optional().describe('Part of a key.') }),
  output: named(
    'TaintKeyPage',
    z.object({
      ...pageFields(
        named(
          'TaintKey',
          z.object({
            key: z.string(),
            effects: z.array(z.string()),
            nodeCount: z.int(),
            clusters: z.array(z.string()),
          }),
        ),
      ),
      missing: unreadClusters,
      ...gapFields,
    }),
  ),
});

export const listTaintCarriers = operation({
  name: 'taintCarriers',
  method: 'GET',
  path: '/taint-keys/nodes',
  summary: 'The nodes that carry a key, and since when',
  access: 'read',
  params: z.object({ key, ...inFleet }),
  output: named(
    'TaintCarrierPage',
    z.object({
      ...pageFields(
        named(
          'TaintCarrier',
          z.object({
            cluster: z.string(),
            node: z.string(),
            pool: z.string().nullable(),
            taints: z.array(datedTaint),
          }),
        ),
      ),
      total: z.int(),
      clusters: z.array(z.string()),
      taints: z.array(taint).describe('The first twenty distinct forms of the key.'),
      missing: unreadClusters,
      ...gapFields,
    }),
  ),
});

export const listTaintTolerators = operation({
  name: 'taintTolerators',
  method: 'GET',
  path: '/taint-keys/workloads',
  summary: 'The workloads that tolerate a key or name it. A page covers at most twenty clusters',
  access: 'read',
  params: z.object({ key, ...inFleet }),
  output: named(
    'TaintToleratorPage',
    z.object({
      ...pageFields(
        named(
          'TaintTolerator',
          z.object({
            cluster: z.string(),
            workload: subject,
            matches: z.array(taintMatch).describe('For the first twenty forms of the key in its cluster.'),
            untolerated: z.array(taint),
            unmatched: z.array(sourcedToleration).describe('They name the key, but match no form of it.'),
          }),
        ),
      ),
      missing: unreadClusters,
      ...gapFields,
    }),
  ),
});
