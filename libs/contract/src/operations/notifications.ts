import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import {
  done,
  named,
  pageFields,
  pageParams,
  versionField,
  versionParam,
  type Draft,
  type Shape,
} from '../shape';

const byId = z.object({ id: z.string() });

/**
 * What a channel can ask for. `cluster.unreachable` also brings the other events of `cluster.`, and
 * `plan.failed` also brings `plan.paused`, and `plan.awaiting_approval` also `rule.awaiting_approval`.
 */
export const notificationEvents = [
  'change.outside',
  'pod.evicted',
  'plan.awaiting_approval',
  'plan.failed',
  'node.emptied',
  'finding.new',
  'cluster.unreachable',
] as const;
export type NotificationEvent = (typeof notificationEvents)[number];

export const deliveryStatuses = ['pending', 'delivered', 'failed', 'discarded'] as const;

const patterns = z.array(z.string().trim().min(1).max(317)).max(100);

const settings = {
  name: z.string().trim().min(1).max(100),
  url: z.string().trim().max(2000).describe('Stored encrypted, and never shown again.'),
  events: z.array(z.enum(notificationEvents)).min(1).max(notificationEvents.length),
  clusters: patterns.describe('Cluster names; `*` is a wildcard. Empty for all.'),
  keys: patterns.describe(
    'Taint keys; `*` is a wildcard. Empty for all. A cordon counts as `node.kubernetes.io/unschedulable`. Cluster events and tolerations without a key pass every filter.',
  ),
  minSeverity: z.enum(['error', 'warning', 'info']).describe('The least severe finding to send.'),
  language: z.enum(['en', 'zh']).describe('Of Slack messages.'),
  enabled: z.boolean(),
};

const channelInput = named(
  'NotificationChannelInput',
  z.strictObject({
    ...settings,
    kind: z.enum(['webhook', 'slack']),
    events: settings.events.default([...notificationEvents]),
    clusters: settings.clusters.default([]),
    keys: settings.keys.default([]),
    minSeverity: settings.minSeverity.default('warning'),
    language: settings.language.default('en'),
    enabled: settings.enabled.default(true),
  }),
);
export type NotificationChannelInput = Shape<typeof channelInput>;

const channelChanges = named('NotificationChannelChanges', z.strictObject(settings).partial());
export type NotificationChannelChanges = Shape<typeof channelChanges>;

const channel = named(
  'NotificationChannel',
  z.object({
    id: z.string(),
    name: z.string(),
    kind: z.string(),
    events: z.array(z.string()),
    clusters: z.array(z.string()),
    keys: z.array(z.string()),
    minSeverity: z.string(),
    language: z.string(),
    enabled: z.boolean(),
    status: z.string().describe('`unused`, `working`, `retrying`, `failing`, `suspended` or `off`.'),
    error: reason.nullable().describe('Why its last attempt failed.'),
    pending: z.int().describe('Messages that wait to be delivered.'),
    lastDeliveredAt: z.string().nullable(),
    nextAttemptAt: z.string().nullable().describe('Set while it is `retrying`.'),
    ...versionField,
  }),
);
export type NotificationChannel = Shape<typeof channel>;

const channelWithSecret = named(
  'NotificationChannelWithSecret',
  z.object({
    ...channel.shape,
    secret: z.string().nullable().describe('The signing secret of a webhook, shown once.'),
  }),
);

const example = named(
  'NotificationExample',
  z.object({ at: z.string(), subject: subject.nullable(), detail: reason.nullable() }),
);

const group = named(
  'NotificationGroup',
  z.object({
    cluster: z.string(),
    title: reason,
    keys: z.array(z.string()).describe('At most 20.'),
    count: z.int(),
    firstAt: z.string(),
    lastAt: z.string(),
    planId: z.string().nullable(),
    url: z.string().nullable().describe('Its page, where TAINTDECK_PUBLIC_URL is set.'),
    examples: z.array(example).describe('The first few of `count`.'),
  }),
  'Events of one kind in one cluster.',
);
export type NotificationGroup = Draft<typeof group>;

const ofEmptied = z.string().optional().describe('Only in `node.emptied`.');

export const notificationMessage = named(
  'NotificationMessage',
  z.object({
    type: z.string(),
    timestamp: z.string(),
    data: named(
      'NotificationData',
      z.object({
        summary: reason,
        count: z.int(),
        groups: z.array(group),
        cluster: ofEmptied,
        node: ofEmptied,
        planId: ofEmptied,
      }),
    ),
  }),
  'The body of a webhook request. It holds at most 24 groups and 20 kB, and a larger batch is split. A test has no groups.',
);
export type NotificationMessage = Draft<typeof notificationMessage>;

const delivery = named(
  'NotificationDelivery',
  z.object({
    id: z.string().describe('Also its `webhook-id`.'),
    channelId: z.string(),
    channel: z.string(),
    status: z.string().describe('`pending`, `delivered`, `failed` or `discarded`.'),
    attempts: z.int(),
    httpStatus: z.int().nullable(),
    error: reason.nullable(),
    createdAt: z.string(),
    lastAttemptAt: z.string().nullable(),
    message: notificationMessage,
  }),
);
export type NotificationDelivery = Shape<typeof delivery>;

export const listNotificationChannels = operation({
  name: 'notificationChannels',
  method: 'GET',
  path: '/notification-channels',
  summary: 'List the channels that notifications go to',
  access: 'admin',
  params: z.object(pageParams),
  output: named('NotificationChannelPage', z.object(pageFields(channel))),
});

export const createNotificationChannel = operation({
  name: 'createNotificationChannel',
  method: 'POST',
  path: '/notification-channels',
  summary: 'Add a signed webhook or a Slack incoming webhook',
  access: 'admin',
  status: 201,
  body: channelInput,
  output: channelWithSecret,
});

export const updateNotificationChannel = operation({
  name: 'updateNotificationChannel',
  method: 'PATCH',
  path: '/notification-channels/{id}',
  summary: 'Change a channel. What is left out stays',
  access: 'admin',
  params: byId.extend(versionParam),
  body: channelChanges,
  output: channel,
});

export const deleteNotificationChannel = operation({
  name: 'deleteNotificationChannel',
  method: 'DELETE',
  path: '/notification-channels/{id}',
  summary: 'Delete a channel, with its waiting messages and its delivery log',
  access: 'admin',
  params: byId,
  output: done,
});

export const rotateNotificationSecret = operation({
  name: 'rotateNotificationSecret',
  method: 'POST',
  path: '/notification-channels/{id}/secret',
  summary: "Replace a webhook's signing secret. The last one also signs for 24 hours",
  access: 'admin',
  params: byId,
  output: channelWithSecret,
});

export const testNotificationChannel = operation({
  name: 'testNotificationChannel',
  method: 'POST',
  path: '/notification-channels/{id}/test',
  summary: 'Send a test message now. If it arrives, waiting messages follow at once',
  access: 'admin',
  params: byId,
  output: delivery,
});

export const listNotificationDeliveries = operation({
  name: 'notificationDeliveries',
  method: 'GET',
  path: '/notification-deliveries',
  summary: 'List messages and what became of them, newest first',
  access: 'admin',
  params: z.object({
    id: z.string().optional(),
    channelId: z.string().optional(),
    status: z.enum(deliveryStatuses).optional(),
    ...pageParams,
  }),
  output: named('NotificationDeliveryPage', z.object(pageFields(delivery))),
});

export const retryNotificationDelivery = operation({
  name: 'retryNotificationDelivery',
  method: 'POST',
  path: '/notification-deliveries/{id}/retry',
  summary: 'Queue a message again under the same id, and try its channel now',
  access: 'admin',
  params: byId,
  output: delivery,
});

export const discardNotificationDelivery = operation({
  name: 'discardNotificationDelivery',
  method: 'POST',
  path: '/notification-deliveries/{id}/discard',
  summary: 'Give up a waiting message. It stays in the log',
  access: 'admin',
  params: byId,
  output: delivery,
});
