import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import { named, type Shape } from '../shape';

export const checkLimits = {
  /** Escaped as a JSON string, this much still fits in a request. */
  manifestBytes: 1_900_000,
  objects: 5000,
  objectsTimesClusters: 50_000,
  /** In one list, and in all lists together. */
  nodesListed: 5000,
  nodesListedInAll: 1_000_000,
} as const;

const names = z.array(z.string());
const line = z.int().nullable();

const introducedFinding = named(
  'IntroducedFinding',
  z.object({
    rule: z.string(),
    severity: z.string().describe('`error`, `warning` or `info`.'),
    cluster: z.string(),
    subject,
    reason: reason.describe('What would be wrong.'),
    consequence: reason,
    remedy: reason,
    keys: names.describe('The taint keys concerned.'),
    poolRule: z.string().nullable(),
    worsened: z.boolean().describe('The cluster has this finding already, and the manifests add a cause.'),
    line: line.describe('Of `manifests`, where its subject begins, or an object that can have caused it.'),
  }),
);
export type IntroducedFinding = Shape<typeof introducedFinding>;

const checkedWorkload = named(
  'CheckedWorkload',
  z.object({
    cluster: z.string(),
    kind: z.string(),
    namespace: z.string(),
    name: z.string(),
    line,
    isNew: z.boolean().describe('The cluster has no workload of this kind, namespace and name.'),
    schedulableCount: z.int(),
    schedulableOn: names.describe('The nodes that taints, cordons and selectors allow, up to `listLimit`.'),
    fitsNowCount: z.int(),
    fitsNow: names.describe('The nodes that could take one more pod of it now, up to `listLimit`.'),
    notJudged: z.array(reason),
  }),
);

const checkedCluster = named(
  'CheckedCluster',
  z.object({
    name: z.string(),
    observedAt: z.string().nullable().describe('The age of the data that it rests on.'),
    complete: z.boolean(),
    unknown: z.array(reason).describe('Why it is not complete.'),
    unread: names.describe('The kinds that are not known of it.'),
    notes: z.array(reason),
  }),
);

const manifestCheck = named(
  'ManifestCheck',
  z.object({
    complete: z.boolean().describe('No findings mean "safe" only when this is true.'),
    clusters: z.array(checkedCluster),
    findings: z.array(introducedFinding).describe('Only those that the manifests introduce, worst first.'),
    workloads: z.array(checkedWorkload).describe('Those of the manifests, in each cluster.'),
    notes: z.array(reason).describe('What was skipped or assumed in reading the manifests.'),
  }),
);
export type ManifestCheck = Shape<typeof manifestCheck>;

export const checkManifests = operation({
  name: 'checkManifests',
  method: 'POST',
  path: '/manifest-checks',
  summary: 'The findings that manifests would introduce in clusters. Nothing is applied or stored',
  access: 'read',
  body: named(
    'ManifestCheckInput',
    z.strictObject({
      manifests: z
        .string()
        .describe(
          'YAML or JSON, as `taintdeck check` reads it. Leave Secrets out. Each object stands in for the live one of the same kind, namespace and name, and a workload is judged as after its rollout.',
        ),
      clusters: names.min(1).max(1000).optional().describe('Give this or `clusterSelector`.'),
      clusterSelector: z.string().max(2000).optional().describe('Matched against the labels of clusters.'),
      namespace: z
        .string()
        .regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, 'Write the name of a namespace, such as shop')
        .optional()
        .describe('For the objects that name none. `default` otherwise.'),
      listLimit: z
        .int()
        .min(0)
        .max(checkLimits.nodesListed)
        .default(100)
        .describe('How many nodes to name in each list. A very large answer names fewer.'),
    }),
  ),
  output: manifestCheck,
});
