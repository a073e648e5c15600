import { z } from 'zod';
import { reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import { instant, named, versionField, versionParam, type Shape } from '../shape';
import { userName } from './session';

export const policyModes = ['warn', 'deny'] as const;
export type PolicyMode = (typeof policyModes)[number];

const path = '/clusters/{name}/admission-policy';
const byName = z.object({ name: z.string() });

export const getAdmissionPolicy = operation({
  name: 'admissionPolicy',
  method: 'GET',
  path,
  summary: "Get the ValidatingAdmissionPolicies that hold kubectl to a cluster's grants and rules",
  access: 'admin',
  params: byName.extend({ mode: z.enum(policyModes).default('warn') }),
  output: named(
    'AdmissionPolicy',
    z.object({
      yaml: z.string().describe('For `kubectl apply`. It names people, groups and their grants.'),
      notes: z.array(reason).describe('What to know before applying it.'),
    }),
  ),
});

const policyStatus = named(
  'AdmissionPolicyStatus',
  z.object({
    state: z
      .enum(['absent', 'current', 'outdated', 'unknown', 'unsupported'])
      .describe(
        '`current` means that both policies and both bindings are as Taintdeck would generate them now.',
      ),
    mode: z.enum(policyModes).nullable().describe('Null unless the bindings were read, and agree.'),
    reasons: z.array(reason).describe('Why it is outdated, unknown or unsupported.'),
  }),
);
export type AdmissionPolicyStatus = Shape<typeof policyStatus>;

export const getAdmissionPolicyStatus = operation({
  name: 'admissionPolicyStatus',
  method: 'GET',
  path: `${path}/status`,
  summary: 'Ask a cluster whether its admission policy is installed and current',
  access: 'read',
  params: byName,
  output: policyStatus,
});

const prefix = z
  .string()
  .max(200)
  .regex(/^\P{C}*$/u, 'a prefix holds no control or invisible character');

const editableSettings = z.object({
  groupPrefix: prefix.describe('What the API server puts before the name of a group, such as `oidc:`.'),
  userPrefix: prefix.describe('The same for the name of a user.'),
  breakGlassGroup: userName.describe('As the API server names it. Its members are never refused.'),
  exemptUsers: z
    .array(userName)
    .max(100)
    .describe(
      'Further controllers, as the API server names them. `*` is a wildcard. They may change any node, and write a forbidden toleration only into an object that a controller owns.',
    ),
  exemptGroups: z
    .array(userName)
    .max(100)
    .describe(
      'The same for groups, without wildcards. Keep `kubeadm:cluster-admins` where kubeadm is used, since it taints joining control plane nodes.',
    ),
});
export type PolicySettings = Shape<typeof editableSettings>;

const policySettings = named('AdmissionPolicySettings', editableSettings.extend(versionField));

export const getAdmissionPolicySettings = operation({
  name: 'admissionPolicySettings',
  method: 'GET',
  path: `${path}/settings`,
  summary: 'Get how a cluster names people, and whom its admission policy leaves alone',
  access: 'admin',
  params: byName,
  output: policySettings,
});

export const updateAdmissionPolicySettings = operation({
  name: 'updateAdmissionPolicySettings',
  method: 'PATCH',
  path: `${path}/settings`,
  summary: "Change the settings of a cluster's admission policy. What is left out stays as it is",
  access: 'admin',
  params: byName.extend(versionParam),
  body: named('AdmissionPolicySettingsInput', z.strictObject(editableSettings.partial().shape)),
  output: policySettings,
});

const refusedPerson = named(
  'RefusedPerson',
  z.object({
    user: z.string().describe('As the API server names them.'),
    count: z.int(),
    latest: z
      .array(named('RefusedChange', z.object({ changeId: z.string(), at: z.string(), subject, reason })))
      .describe('Up to five of those changes, newest first.'),
  }),
);

const trespasser = named(
  'Trespasser',
  z.object({
    subject,
    rules: z.array(z.string()),
    podsRefused: z
      .boolean()
      .describe(
        'An operator makes its pods, ReplicaSets or Jobs, so `deny` refuses new ones unless that operator is exempt.',
      ),
  }),
);

const rehearsal = named(
  'AdmissionPolicyRehearsal',
  z.object({
    since: z.string().describe('Later than was asked, where history does not reach so far.'),
    until: z.string(),
    admitted: z.int(),
    refused: z.int(),
    unknown: z.int().describe('Changes whose author or whose groups are not known for certain.'),
    people: z.array(refusedPerson).describe('Those who were refused most often come first.'),
    workloadCount: z.int(),
    workloads: z
      .array(trespasser)
      .describe('Up to 200 that break `toleratedBy` now, those with `podsRefused` first.'),
    notes: z.array(reason).describe('What the figures leave out.'),
  }),
);
export type PolicyRehearsal = Shape<typeof rehearsal>;

export const rehearseAdmissionPolicy = operation({
  name: 'admissionPolicyRehearsal',
  method: 'GET',
  path: `${path}/rehearsal`,
  summary: "Judge the changes that were made outside Taintdeck by today's admission policy",
  access: 'admin',
  params: byName.extend({
    since: instant.optional().describe('By default, 30 days before `until`.'),
    until: instant.optional().describe('By default, now.'),
  }),
  output: rehearsal,
});
