import { z } from 'zod';
import { reason } from '../kubernetes-shapes';
import { named, type Shape } from '../shape';

export const weekdays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;
export const largestBatch = 100;

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Write a time of day such as 02:00');

const windowInput = named(
  'WindowInput',
  z.strictObject({
    days: z
      .array(z.enum(weekdays))
      .min(1)
      .max(weekdays.length)
      .default([...weekdays])
      .describe('The days on which it opens.'),
    start: timeOfDay,
    end: timeOfDay.describe('On the next day, unless it is later than `start`.'),
    timeZone: z
      .string()
      .max(100)
      .describe('An IANA name, such as `Europe/Berlin`. The times follow its daylight saving.'),
  }),
  'No batch starts outside it.',
);

export const rollingInput = named(
  'RollingInput',
  z.strictObject({
    batch: z.int().min(1).max(largestBatch).default(1).describe('The most nodes that are out at one time.'),
    holdSeconds: z
      .int()
      .min(0)
      .max(604_800)
      .optional()
      .describe('How long an empty node stays out. Give this or `until`.'),
    until: z
      .enum(['released', 'rebooted'])
      .optional()
      .describe(
        '`rebooted` waits for a new boot ID and Ready, or for a Ready node that has replaced a deleted one. A release ends any hold early.',
      ),
    window: windowInput.optional(),
    recoveryTimeoutSeconds: z
      .int()
      .min(1)
      .max(86_400)
      .default(600)
      .describe('It pauses when nodes or workloads take longer than this to be Ready again.'),
    allowNodesDown: z.boolean().default(false).describe('Start a batch although some node is not Ready.'),
  }),
  'Each batch is edited, emptied, held and given back. Batches are chosen again as the run goes on, and clusters take turns.',
);
export type RollingInput = Shape<typeof rollingInput>;

const consentFields = {
  unownedPods: z.boolean().default(false).describe('Pods without an owner, which nothing creates again.'),
  emptyDirData: z.boolean().default(false).describe('Pods with an `emptyDir`, whose data is lost.'),
  doNotEvict: z
    .boolean()
    .default(false)
    .describe(
      'Pods annotated `karpenter.sh/do-not-disrupt`, `karpenter.sh/do-not-evict` or `cluster-autoscaler.kubernetes.io/safe-to-evict: "false"`.',
    ),
};

export const consentInput = named(
  'ConsentInput',
  z.strictObject(consentFields),
  'The pods that `evacuate` may evict although something is lost by it.',
);

export const consent = named(
  'Consent',
  z.object({ unownedPods: z.boolean(), emptyDirData: z.boolean(), doNotEvict: z.boolean() }),
);
export type Consent = Shape<typeof consent>;

export const rolling = named(
  'Rolling',
  z.object({
    batch: z.int(),
    holdSeconds: z.int().nullable(),
    until: z.string().nullable().describe('`released` or `rebooted`.'),
    window: named(
      'Window',
      z.object({ days: z.array(z.string()), start: z.string(), end: z.string(), timeZone: z.string() }),
    ).nullable(),
    recoveryTimeoutSeconds: z.int(),
    allowNodesDown: z.boolean(),
  }),
);
export type Rolling = Shape<typeof rolling>;

const workload = { cluster: z.string(), kind: z.string(), namespace: z.string(), name: z.string() };

export const rehearsal = named(
  'Rehearsal',
  z.object({
    largestBatch: z.int().describe('Below `rolling.batch` where so many nodes together would do harm.'),
    safeBatch: z
      .int()
      .describe(
        `The most nodes that can be out together with no more harm than one at a time, up to ${largestBatch}.`,
      ),
    evictions: z.int().describe('In the simulation, in which a pod can move more than once.'),
    unavoidable: z
      .array(named('UnavoidableOutage', z.object({ ...workload, node: z.string(), reason })))
      .describe('The workloads that will be down in any order of nodes.'),
  }),
  'What a simulation of every batch of a rolling plan found.',
);
export type Rehearsal = Shape<typeof rehearsal>;

export const nodePhase = z
  .string()
  .nullable()
  .describe('In a rolling plan: `waiting`, `emptying`, `out`, `returning` or `done`.');

export const stepMaintenance = named(
  'StepMaintenance',
  z.object({
    zone: z.string().nullable(),
    since: z.string().nullable().describe('When its present phase began.'),
    heldUntil: z.string().nullable().describe('While it is out for a set time.'),
    waitingFor: z.array(reason),
  }),
);

export const rollingRun = named(
  'RollingRun',
  z.object({
    pausedAt: named('NodeName', z.object({ cluster: z.string(), name: z.string() }))
      .nullable()
      .describe('The node that made it pause. To skip that node also resumes the plan.'),
    waitingFor: z.array(reason).describe('What holds up the whole batch. Each step has its own list too.'),
    down: z
      .array(named('DownWorkload', z.object({ ...workload, predicted: z.boolean() })))
      .describe(
        'The workloads that it has moved and that have no ready pod now, leaving out Jobs and pods without an owner.',
      ),
    hiddenDown: z.int().describe('How many more of those are in namespaces that you may not see.'),
    downUnknown: reason.nullable().describe('Why `down` may be out of date.'),
    estimatedEnd: z
      .string()
      .nullable()
      .describe('From the batches so far and the window. Null while there is nothing to go by.'),
  }),
);
export type RollingRun = Shape<typeof rollingRun>;
