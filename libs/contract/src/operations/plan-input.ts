import { controllerKinds } from '@taintdeck/scheduling';
import { z } from 'zod';
import { labels, tolerationInput } from '../kubernetes-shapes';
import { instant, named, type Shape } from '../shape';
import { listLimit } from './long-lists';
import { consentInput, rollingInput } from './rolling';

const name = z.string().min(1).max(253);
const effect = z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']);
const selector = z.string().trim().min(1).max(2000);

const clusterChoice = {
  clusters: z.array(name).min(1).max(1000).optional().describe('Give this or `clusterSelector`.'),
  clusterSelector: selector.optional(),
};

const taintEditInput = named(
  'TaintEditInput',
  z.strictObject({
    ...clusterChoice,
    nodes: z.array(name).min(1).max(10_000).optional().describe('Give this, `selector`, `pool` or `all`.'),
    selector: selector.optional(),
    pool: name.optional(),
    all: z.boolean().optional(),
    specs: z
      .array(z.string().max(500))
      .max(50)
      .default([])
      .describe('As for kubectl: `k=v:Effect`, `k:Effect`, `k:Effect-` or `k-`.'),
    overwrite: z.boolean().default(false),
    changeEffects: z
      .array(
        named('EffectChangeInput', z.strictObject({ key: z.string().max(500), from: effect, to: effect })),
      )
      .max(50)
      .default([])
      .describe('Gives a taint another effect in one write. Each node keeps its own value.'),
    cordon: z.boolean().optional().describe('True cordons, false uncordons.'),
    keepTolerating: z
      .boolean()
      .optional()
      .describe(
        'With `evacuate`: leaves the pods whose workloads tolerate the added taints, and moves only the others.',
      ),
  }),
);
export type TaintEditInput = Shape<typeof taintEditInput>;

export const editableKinds = [...controllerKinds, 'Pod'] as const;

const tolerations = z.array(tolerationInput).max(200).optional();

const tolerationEditInput = named(
  'TolerationEditInput',
  z.strictObject({
    ...clusterChoice,
    kind: z.enum(editableKinds),
    namespace: name.default('default'),
    name,
    add: tolerations.describe('Each goes ahead of any entry that would cut its time short.'),
    remove: tolerations,
    set: tolerations.describe('The whole list, in order, instead of `add` and `remove`.'),
    base: tolerations.describe(
      'With `set`: the list that it was made from. What others have added or removed since then stays so.',
    ),
  }),
);
export type TolerationEditInput = Shape<typeof tolerationEditInput>;

const nodeSelectorEditInput = named(
  'NodeSelectorEditInput',
  z.strictObject({
    ...clusterChoice,
    kind: z.enum(editableKinds),
    namespace: name.default('default'),
    name,
    set: labels.optional().describe('The keys to add, or to give another value. Others stay as they are.'),
    remove: z.array(z.string().max(500)).max(200).optional().describe('The keys to take away.'),
  }),
);

export type NodeSelectorEditInput = Shape<typeof nodeSelectorEditInput>;

export const planReason = z.string().trim().min(1).max(2000);

export const maxEvictions = z
  .int()
  .min(0)
  .max(10_000_000)
  .optional()
  .describe(
    'Allows more evictions than the preview shows, up to this many in all clusters together. Approval rules count this figure.',
  );

export const strategy = z
  .enum(['direct', 'drain', 'auto'])
  .describe(
    '`drain` moves pods through the Eviction API, so that budgets hold, before adding NoExecute. `auto` drains if `direct` would break a budget.',
  );

export const planInput = named(
  'PlanInput',
  z.strictObject({
    reason: planReason,
    taints: z.array(taintEditInput).max(1000).default([]),
    tolerations: z.array(tolerationEditInput).max(1000).default([]),
    nodeSelectors: z
      .array(nodeSelectorEditInput)
      .max(1000)
      .optional()
      .describe("A workload's selector is written together with its tolerations, so it rolls out once."),
    strategy: z
      .enum([...strategy.options, 'evacuate'])
      .optional()
      .describe(
        `${strategy.description ?? ''} \`evacuate\` moves them as \`kubectl drain\` does, and adds no NoExecute. Without it: \`direct\`, or \`evacuate\` for a rolling plan.`,
      ),
    consent: consentInput.optional(),
    drainTimeoutSeconds: z
      .int()
      .min(1)
      .max(86_400)
      .default(600)
      .describe('When moving the pods gives up, or a rolling plan pauses. The nodes stay closed.'),
    fenceFirst: z
      .boolean()
      .default(false)
      .describe(
        'Put NoSchedule on all targets of a cluster before the first NoExecute. A drain always does.',
      ),
    maxEvictions,
    waves: named(
      'WavesInput',
      z.strictObject({
        canary: z.int().min(0).max(10_000).default(1).describe('Targets in the first wave; 0 for no canary.'),
        size: z.int().min(1).max(10_000).optional().describe('Without it, a wave is a whole cluster.'),
        pauseSeconds: z.int().min(0).max(86_400).default(0),
      }),
      'Go cluster by cluster, and stop at the first failure.',
    ).optional(),
    rolling: rollingInput.optional(),
    startAt: instant.optional().describe('Once it is applied, it waits until then.'),
    expiresAt: instant.optional().describe('Undo it then.'),
  }),
);
export type PlanInput = Shape<typeof planInput>;

export const planPreviewInput = named(
  'PlanPreviewInput',
  planInput.extend({
    reason: z.string().max(2000).optional(),
    askApiServer: z
      .boolean()
      .default(true)
      .describe(
        'False leaves out the dry runs, as while typing, and only asks whether the credential may write.',
      ),
    listLimit,
  }),
);
export type PlanPreviewInput = Shape<typeof planPreviewInput>;
