import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import { instant, named, pageFields, type Shape } from '../shape';
import { actorShape } from './actor';
import { listFindings } from './findings';
import { missingClusters } from './nodes';

export const mutePeriod = named(
  'MutePeriod',
  z.object({ from: instant, to: instant, actor: actorShape, reason: z.string() }),
  'A time in which a mute covered a finding. `to` lies ahead while it lasts.',
);
export type MutePeriod = Shape<typeof mutePeriod>;

export const findingPeriod = named(
  'FindingPeriod',
  z.object({
    id: z.string(),
    findingId: z.string().describe('The same for every period of the same trouble.'),
    rule: z.string(),
    severity: z.string(),
    cluster: z.string(),
    subject,
    reason: reason.describe('What was wrong when it opened.'),
    keys: z.array(z.string()),
    poolRule: z.string().nullable(),
    openedAt: instant,
    mayBeOlder: z.boolean().describe('It was there when the cluster was first checked.'),
    endedAt: instant.nullable(),
    ending: z
      .string()
      .nullable()
      .describe(
        '`mended`, `rule-changed`, `rule-deleted`, `cluster-removed`, or `unreadable`: its kind of object could no longer be read, so it may not be mended.',
      ),
    seconds: z.number().describe('How long it lasted, or has lasted so far.'),
    occurrences: z
      .int()
      .describe(
        'A finding opens at most ten periods a day. Further returns continue the last, and count here.',
      ),
    mutes: z.array(mutePeriod).describe('The last 20 that covered part of it.'),
  }),
  'A time in which a finding stood. Its times are those of the checks, which follow a change by up to ten seconds.',
);
export type FindingPeriod = Shape<typeof findingPeriod>;

export const listFindingPeriods = operation({
  name: 'findingHistory',
  method: 'GET',
  path: '/finding-history',
  summary: 'List the times in which findings stood, newest first',
  access: 'read',
  params: listFindings.params.omit({ show: true }).extend({
    findingId: z.string().optional(),
    since: instant.optional().describe('Only those that stood at some time from then on.'),
    until: instant.optional().describe('Only those that had opened by then.'),
    state: z.enum(['open', 'ended']).optional(),
    muted: z.boolean().optional().describe('Only those that were muted at some time, or never.'),
  }),
  output: named(
    'FindingPeriodPage',
    z.object({
      ...pageFields(findingPeriod),
      keptSince: z
        .array(
          named(
            'FindingHistoryStart',
            z.object({ cluster: z.string(), since: instant, pruned: z.boolean() }),
          ),
        )
        .describe('What ended before then is not known. `pruned` says that retention has removed it.'),
      missing: missingClusters,
    }),
  ),
});
