import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import {
  done,
  instant,
  named,
  pageFields,
  pageParams,
  versionField,
  versionParam,
  type Shape,
} from '../shape';
import { actorShape } from './actor';
import { poolSnippet, preparedPlan } from './findings';
import { missingClusters } from './nodes';
import { planApproval } from './plan-shapes';

const name = z.string().min(1).max(253);
const selector = z.string().trim().min(1).max(2000);
const taint = z.string().trim().min(1).max(500);
const names = z.array(z.string());
const byName = z.object({ name: z.string() });

const toleratedBy = z
  .array(name)
  .min(1)
  .max(200)
  .describe(
    'The only namespaces that may tolerate the taint, by key or by wildcard. `*` matches any run of characters. If two rules name the same taint, a namespace must be in both lists.',
  );

const clusterChoice = {
  clusters: z.array(name).min(1).max(1000).optional().describe('Only the clusters of these names.'),
  clusterSelector: selector.optional().describe('Only the clusters with these labels.'),
};

export const poolRuleInput = named(
  'PoolRuleInput',
  z.strictObject({
    name,
    description: z.string().trim().min(1).max(2000).optional(),
    ...clusterChoice,
    selector: selector.optional().describe('Only the nodes with these labels.'),
    carry: taint.optional().describe('The taint that they must have. Give this or `never`.'),
    never: taint.optional().describe('`key`, `key:Effect` or `key=value:Effect`.'),
    enforce: z
      .boolean()
      .optional()
      .describe('Mend a node that breaks it, where that harms nothing. Off by default.'),
    toleratedBy: toleratedBy.optional(),
  }),
);

const ruleException = named(
  'RuleException',
  z.object({
    cluster: z.string(),
    node: z.string(),
    kind: z
      .string()
      .describe(
        '`undone` and `failing`: the rule has stopped for this node until it is resumed. `waiting`: its plan may do harm, and waits for an editor. `declined`: that plan was cancelled, and is not made again until the node is mended or the rule is resumed. `maintenance`, `expiring` or `no-right`: `reason` says why it holds back.',
      ),
    reason,
    planId: z.string().nullable(),
  }),
  'A node that breaks an enforced rule, and that the rule leaves as it is.',
);

export const ruleEnforcement = named(
  'RuleEnforcement',
  z.object({
    status: z
      .string()
      .describe(
        'The first that holds of `barred`, `awaiting_approval`, `awaiting_plan`, `no_live_cluster`, `stopped`, `waiting` and `on`.',
      ),
    by: actorShape,
    since: instant,
    bar: reason.nullable().describe('Why it is `barred`.'),
    approval: planApproval.nullable(),
    approvalReasons: z
      .array(reason)
      .describe(
        'Why it awaits approval. A rule can change any number of nodes, so it always exceeds `nodesOver`.',
      ),
    awaitingIn: names.describe('The clusters in which it does nothing until it is approved.'),
    approvalRefusal: reason.nullable().describe('Why you may not approve it.'),
    planId: z.string().nullable().describe("The dedication's plan that must be applied first."),
    notLive: names.describe('The clusters in which it cannot act now.'),
    exceptionCount: z.int(),
    exceptions: z.array(ruleException).describe('The first 100, worst first.'),
  }),
  'A rule acts within the present grants of `by`, who last switched it on, resumed it, or changed its clusters, selector or taint.',
);

export const poolRule = named(
  'PoolRule',
  z.object({
    name: z.string(),
    description: z.string().optional(),
    clusters: names.optional(),
    clusterSelector: z.string().optional(),
    selector: z.string().optional(),
    carry: z.string().optional(),
    never: z.string().optional(),
    enforce: z.boolean().optional(),
    toleratedBy: names.optional(),
    updatedAt: instant,
    updatedBy: z.string().describe('The name of `updater`.'),
    updater: actorShape,
    nodeCount: z.int().describe('The nodes that it covers, in the clusters that you may see.'),
    breachCount: z.int().describe('Those that break it and are not muted.'),
    mutedCount: z.int(),
    forbiddenCount: z
      .int()
      .describe('The workloads that you may see which tolerate it against `toleratedBy`, and are not muted.'),
    definitionCount: z.int().describe('The pools whose own definition disagrees with it.'),
    enforcement: ruleEnforcement.nullable(),
    mayChange: z.boolean(),
    ...versionField,
  }),
);
export type PoolRuleView = Shape<typeof poolRule>;

export const listPoolRules = operation({
  name: 'poolRules',
  method: 'GET',
  path: '/pool-rules',
  summary: 'List the rules for which taints nodes carry, and whether they hold',
  access: 'read',
  params: z.object(pageParams),
  output: named('PoolRulePage', z.object({ ...pageFields(poolRule), missing: missingClusters })),
});

export const getPoolRule = operation({
  name: 'poolRule',
  method: 'GET',
  path: '/pool-rules/{name}',
  summary: 'A pool rule, whether it holds, and how its enforcement stands',
  access: 'read',
  params: byName,
  output: poolRule,
});

export const previewPoolRule = operation({
  name: 'previewPoolRule',
  method: 'POST',
  path: '/pool-rule-previews',
  summary: 'Say who would break a rule. Saves nothing',
  access: 'read',
  body: poolRuleInput,
  output: named(
    'PoolRulePreview',
    z.object({
      nodeCount: z.int(),
      breachCount: z.int().describe('The nodes that would break it.'),
      forbiddenCount: z.int(),
      forbidden: z
        .array(
          named(
            'ForbiddenTolerator',
            z.object({ cluster: z.string(), subject, tolerations: names, daemonSet: z.boolean() }),
          ),
        )
        .describe('The first 200 workloads that would break `toleratedBy`, with DaemonSets last.'),
      daemonSetNamespaces: names.describe('Add these to `toleratedBy` to allow the present DaemonSets.'),
      approvalReasons: z.array(reason).describe('Why switching `enforce` on needs a second person.'),
      partial: z
        .boolean()
        .describe('You may not see every namespace, and workloads in the others are left out.'),
      missing: missingClusters,
    }),
  ),
});

export const createPoolRule = operation({
  name: 'createPoolRule',
  method: 'POST',
  path: '/pool-rules',
  summary: 'Add a pool rule. Unless it is enforced, it changes nothing in any cluster',
  access: 'edit',
  status: 201,
  body: poolRuleInput,
  output: poolRule,
});

export const updatePoolRule = operation({
  name: 'updatePoolRule',
  method: 'PUT',
  path: '/pool-rules/{name}',
  summary: 'Replace a pool rule',
  access: 'edit',
  params: byName.extend(versionParam),
  body: poolRuleInput,
  output: poolRule,
});

export const deletePoolRule = operation({
  name: 'deletePoolRule',
  method: 'DELETE',
  path: '/pool-rules/{name}',
  summary: 'Delete a pool rule. Its taints stay',
  access: 'edit',
  params: byName,
  output: done,
});

export const getPoolRuleFix = operation({
  name: 'poolRuleFix',
  method: 'GET',
  path: '/pool-rules/{name}/fix',
  summary: 'One prepared plan for all the nodes that break a rule, and the change for each pool',
  access: 'read',
  params: byName,
  output: named(
    'PoolRuleFix',
    z.object({
      plan: preparedPlan.nullable(),
      leftOut: names.describe('Clusters with such nodes that are not live, and so are not in the plan.'),
      snippets: z.array(named('ClusterSnippet', z.object({ cluster: z.string(), snippet: poolSnippet }))),
    }),
  ),
});

export const exportPoolRules = operation({
  name: 'exportPoolRules',
  method: 'GET',
  path: '/pool-rules-file',
  summary: 'The pool rules as YAML',
  access: 'read',
  transfer: 'download',
  output: z.string(),
});

export const applyPoolRules = operation({
  name: 'applyPoolRules',
  method: 'POST',
  path: '/pool-rules-file',
  summary: 'Add and replace pool rules from YAML: all of them, or none',
  access: 'edit',
  params: z.object(versionParam),
  body: named(
    'PoolRulesFileInput',
    z.strictObject({
      yaml: z.string().max(1_000_000),
      prune: z.boolean().default(false).describe('Delete the rules that the file lacks.'),
      dryRun: z.boolean().default(false),
    }),
  ),
  output: named(
    'PoolRuleChanges',
    z.object({
      created: names,
      changed: names,
      unchanged: names,
      deleted: names,
      resourceVersion: z
        .string()
        .describe(
          'Of all the rules that you may see, before this call. Send that of a dry run with the real one.',
        ),
    }),
  ),
});
