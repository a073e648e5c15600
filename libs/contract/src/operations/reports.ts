import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import { clusterFilter, instant, maxPageSize, named, type Shape } from '../shape';
import { actorShape } from './actor';
import { mutePeriod } from './finding-history';

export const reportPeriods = [
  'this-quarter',
  'last-quarter',
  'this-month',
  'last-month',
  'this-year',
  'last-year',
] as const;

export const reportSources = ['plan', 'rule', 'expiry', 'person', 'controller', 'unnamed'] as const;

const names = z.array(z.string());
const dayOrInstant = z.string().max(40).optional();

const reportFilter = z.object({
  ...clusterFilter,
  period: z
    .enum(reportPeriods)
    .optional()
    .describe('Instead of `from` and `to`. The default is `this-quarter`.'),
  from: dayOrInstant.describe('The first day, such as `2027-01-01`, or an instant with its zone.'),
  to: dayOrInstant.describe(
    'The last day, which is included, or an instant, which is not. The default is now.',
  ),
  timeZone: z.string().max(100).default('UTC').describe('The IANA zone in which days and quarters begin.'),
});
export type ReportFilter = Shape<typeof reportFilter>;

const ruleTime = named(
  'RuleTime',
  z.object({
    held: z.number().describe('Every cluster that it covered was watched, and none broke it.'),
    breached: z.number().describe('Something that was not muted broke it.'),
    excepted: z.number().describe('It was broken, and every breach was muted.'),
    unknown: z.number().describe('No breach is known, and a cluster that it covered could not be checked.'),
    notInForce: z.number().describe('It did not exist, or covered none of these clusters.'),
  }),
  'Seconds, which add up to the whole time. Breaches that overlap count once.',
);
export type RuleTime = Shape<typeof ruleTime>;

const ruleDefinition = named(
  'RuleDefinition',
  z.object({
    from: instant,
    to: instant,
    clusters: names.optional(),
    clusterSelector: z.string().optional(),
    selector: z.string().optional(),
    carry: z.string().optional(),
    never: z.string().optional(),
    toleratedBy: names.optional(),
    seconds: ruleTime,
  }),
  'What a rule said in a part of the period. A change of `description` or `enforce` starts no new one.',
);

const ruleBreach = named(
  'RuleBreach',
  z.object({
    cluster: z.string(),
    subject,
    from: instant,
    to: instant,
    seconds: z.number().describe('Without the time in which its cluster was not watched.'),
    ongoing: z.boolean().describe('It had not been seen to end when the period ended.'),
    approximate: z.boolean().describe('It touches a gap in the record, or joins many short breaches.'),
    excepted: z.boolean().describe('It was muted throughout.'),
    mutes: z.array(mutePeriod),
  }),
);

const ruleReport = named(
  'RuleReport',
  z.object({
    name: z.string(),
    verdict: z
      .string()
      .describe(
        '`broken`: a breach was not muted throughout. `excepted`: every breach was. `unknown`: no breach was seen, ' +
          'but some time could not be checked. `held-in-part`: it held, but changed or did not apply throughout. ' +
          '`not-in-force`: it covered no cluster. `held`: one definition held for the whole period.',
      ),
    deletedAt: instant.nullable().describe('Set when it no longer exists.'),
    selectedNodes: z
      .boolean()
      .describe('False when no recorded node matched it, so that none could break it.'),
    seconds: ruleTime,
    definitions: z.array(ruleDefinition),
    blindSpots: z
      .array(named('RuleBlindSpot', z.object({ cause: z.string(), clusters: names, seconds: z.number() })))
      .describe(
        'Why it cannot be said to have held. `gap`, `kind-unreadable`, `before-recording`, `pruned` and `snapshot`: ' +
          'the record lacks that time. `not-judged`: workloads were not checked against this definition. ' +
          '`hidden-namespaces`: you may not audit them all. `not-covered`: it did not apply to the cluster, ' +
          'which does not count as unknown.',
      ),
    breachCount: z.int(),
    breaches: z.array(ruleBreach).describe('The longest, in order of time.'),
  }),
);
export type RuleReport = Shape<typeof ruleReport>;

const source = z
  .string()
  .describe(
    '`plan`, `rule` or `expiry` within Taintdeck; `person`, `controller` or `unnamed` outside it. Without an audit event, `controller` rests on the field manager, which any client can choose.',
  );

const changeCount = named(
  'ChangeCount',
  z.object({
    source,
    actor: actorShape
      .nullable()
      .describe('Who applied the plan, or the Kubernetes user of an outside change.'),
    author: actorShape.nullable().describe('Who wrote the plan, or switched enforcement on.'),
    poolRule: z.string().nullable().describe('The rule that was enforced.'),
    fieldManager: z.string().nullable().describe('Where nobody is named: the tool, by its own account.'),
    uncertain: z.boolean().describe('The named user may not be the one who made these changes.'),
    count: z.int(),
    types: z.array(named('ChangeTypeCount', z.object({ type: z.string(), count: z.int() }))),
  }),
);
export type ChangeCount = Shape<typeof changeCount>;

const decision = named(
  'ReportDecision',
  z.object({
    at: instant,
    decision: z.string().describe('`approved`, `rejected` or `break-glass`.'),
    actor: actorShape,
    comment: z.string().nullable().describe('For broken glass, the reason that was given.'),
    planId: z.string().nullable(),
    planReason: z.string().nullable(),
    planStatus: z.string().nullable(),
    poolRule: z
      .string()
      .nullable()
      .describe('Set instead of a plan when the decision was whether to enforce this rule.'),
    author: actorShape,
    clusters: names,
  }),
);
export type Decision = Shape<typeof decision>;

const reportGap = named(
  'ReportGap',
  z.object({ cluster: z.string(), from: instant, to: instant, seconds: z.number(), reason }),
  'A time of which the record says nothing, or not everything.',
);

export const report = named(
  'Report',
  z.object({
    summary: reason.describe('The answer in one sentence.'),
    from: instant,
    to: instant.describe('Not included. It is never later than `madeAt`.'),
    timeZone: z.string(),
    madeAt: instant,
    madeFor: actorShape,
    clusters: names,
    partial: z.boolean().describe('Your grants may hide clusters or namespaces from it.'),
    notes: z.array(reason).describe('What it leaves out.'),
    totals: named(
      'ReportTotals',
      z.object({
        changes: z.int(),
        approved: z.int(),
        rejected: z.int(),
        brokenGlass: z.int(),
        gaps: z.int(),
      }),
    ),
    rules: z.array(ruleReport).describe('Worst first.'),
    changesBySource: z.array(named('SourceCount', z.object({ source, count: z.int() }))),
    changesByPerson: z.array(changeCount).describe('Those with the most changes.'),
    decisions: z.array(decision).describe('The latest approvals and rejections, in order of time.'),
    brokenGlass: z.array(decision),
    gaps: z.array(reportGap).describe('The longest, in order of time.'),
  }),
);
export type Report = Shape<typeof report>;

export const getReport = operation({
  name: 'report',
  method: 'GET',
  path: '/report',
  summary: "Report on a period: each rule's time in breach, changes by person, approvals and gaps",
  access: 'audit',
  params: reportFilter.extend({
    limit: z.int().min(1).max(maxPageSize).default(100).describe('Of each list. Totals count everything.'),
  }),
  output: report,
});

export const exportReport = operation({
  name: 'exportReport',
  method: 'GET',
  path: '/report/export',
  summary:
    'Export the report as one CSV table, whose first column says what each row is: `summary`, `note`, `total`, `rule`, `definition`, `blind-spot`, `breach`, `changes-by-source`, `changes-by-person`, `decision`, `broken-glass` or `gap`. Times are in UTC and durations in seconds, and each list has up to 10,000 rows',
  access: 'audit',
  transfer: 'download',
  params: reportFilter,
  output: z.string(),
});
