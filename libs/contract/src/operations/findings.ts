import { z } from 'zod';
import { reason, subject, toleration } from '../kubernetes-shapes';
import { operation } from '../operation';
import {
  clusterFilter,
  instant,
  named,
  pageFields,
  pageParams,
  versionField,
  versionParam,
  type Shape,
} from '../shape';
import { actorShape } from './actor';
import { missingClusters } from './nodes';
import { editableKinds, planReason } from './plan-input';

const names = z.array(z.string());
const tolerations = z.array(toleration).optional();

export const preparedPlan = named(
  'PreparedPlan',
  z.object({
    reason: z.string(),
    taints: z.array(
      named(
        'PreparedTaintEdit',
        z.object({ clusters: names, nodes: names, specs: names, overwrite: z.boolean() }),
      ),
    ),
    tolerations: z.array(
      named(
        'PreparedTolerationEdit',
        z.object({
          clusters: names,
          kind: z.enum(editableKinds),
          namespace: z.string(),
          name: z.string(),
          add: tolerations,
          remove: tolerations,
          set: tolerations,
        }),
      ),
    ),
  }),
  'A body for `POST /plans`, as it is.',
);
export type PreparedPlan = Shape<typeof preparedPlan>;

export const poolSnippet = named(
  'PoolSnippet',
  z.object({ platform: z.string(), language: z.string().describe('`shell` or `yaml`.'), text: z.string() }),
  'The same change at the pool, where it outlives the node.',
);

const mute = named(
  'Mute',
  z.object({
    reason: z.string(),
    until: instant,
    by: z.string().describe('The name of `actor`.'),
    actor: actorShape,
  }),
);

export const finding = named(
  'Finding',
  z.object({
    id: z.string().describe('The same trouble always has the same id.'),
    rule: z.string(),
    severity: z.string().describe('`error`, `warning` or `info`.'),
    cluster: z.string(),
    subject,
    message: z.string(),
    reason: reason.describe('What is wrong.'),
    consequence: reason.describe('What will happen.'),
    remedy: reason.describe('How to fix it.'),
    keys: names.describe('The taint keys concerned.'),
    poolRule: z.string().nullable().describe('The name of the pool rule that the node breaks.'),
    plan: preparedPlan
      .nullable()
      .describe(
        'Null where no edit would mend it. When over 100 nodes of a cluster break a pool rule, ask for the fix of that rule instead.',
      ),
    snippet: poolSnippet.nullable(),
    firstSeenAt: instant,
    mute: mute.nullable(),
    outgrownMute: mute
      .nullable()
      .describe('A mute that has not ended, but was made before part of this was wrong.'),
    ...versionField,
  }),
);
export type Finding = Shape<typeof finding>;

export const listFindings = operation({
  name: 'findings',
  method: 'GET',
  path: '/findings',
  summary: 'List what is wrong, worst first',
  access: 'read',
  params: z.object({
    ...clusterFilter,
    severity: z.array(z.enum(['error', 'warning', 'info'])).optional(),
    rule: z.array(z.string()).max(100).optional(),
    poolRule: z.string().optional(),
    kind: z.string().optional().describe('Of the subject, as are `namespace` and `name`.'),
    namespace: z.string().optional(),
    name: z.string().optional(),
    key: z.string().optional().describe('Only findings that concern this taint key.'),
    search: z.string().optional().describe('Part of a name, namespace or taint key.'),
    show: z.enum(['open', 'muted', 'all']).default('open'),
    ...pageParams,
  }),
  output: named(
    'FindingPage',
    z.object({ ...pageFields(finding), total: z.int(), missing: missingClusters }),
  ),
});

export const countFindings = operation({
  name: 'findingCounts',
  method: 'GET',
  path: '/finding-counts',
  summary: 'Count the findings of each rule, worst first',
  access: 'read',
  params: z.object(clusterFilter),
  output: named(
    'FindingCounts',
    z.object({
      rules: z.array(
        named(
          'FindingCount',
          z.object({ rule: z.string(), severity: z.string(), open: z.int(), muted: z.int() }),
        ),
      ),
      missing: missingClusters,
    }),
  ),
});

const byId = z.object({ id: z.string() });

export const muteFinding = operation({
  name: 'muteFinding',
  method: 'PUT',
  path: '/findings/{id}/mute',
  summary: 'Mute what a finding reports now until an instant, even if it ends and returns before then',
  access: 'edit',
  params: byId.extend(versionParam),
  body: named('MuteInput', z.strictObject({ reason: planReason, until: instant })),
  output: finding,
});

export const unmuteFinding = operation({
  name: 'unmuteFinding',
  method: 'DELETE',
  path: '/findings/{id}/mute',
  summary: 'End a mute now',
  access: 'edit',
  params: byId,
  output: finding,
});
