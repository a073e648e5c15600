import type { AdmissionPlugin } from '@taintdeck/scheduling';
import { z } from 'zod';
import { labels, reason, subject } from '../kubernetes-shapes';
import { operation } from '../operation';
import { done, named, pageFields, pageParams, versionField, versionParam, type Shape } from '../shape';

export const clusterName = z
  .string()
  .min(1)
  .max(253)
  .regex(
    /^(?!\.\.?$)[^\s*\p{C}]([^*\p{C}]*[^\s*\p{C}])?$/u,
    'a name holds no * or control character, and no space at either end',
  );

function forEachPlugin<Choice extends z.ZodType>(choice: Choice): Record<AdmissionPlugin, Choice> {
  return {
    ExtendedResourceToleration: choice,
    PodTolerationRestriction: choice,
    PodNodeSelector: choice,
    OpenShiftProjectSelector: choice,
  };
}

const pluginChoice = z.boolean().nullable().describe('Whether the plugin is on. Null infers it.');

export const cluster = named(
  'Cluster',
  z.object({
    name: z.string(),
    labels,
    status: z.string().describe('`syncing`, `live`, `unreachable`, `not-recording` or `snapshot`.'),
    observedAt: z.string().nullable().describe('When the data was last known to be current.'),
    error: reason.nullable(),
    nodeCount: z.int(),
    taintedNodeCount: z.int(),
    podCount: z.int().describe('Pods in the namespaces that you may see.'),
    source: z
      .string()
      .describe('`kubeconfig`, `service-account`, `pasted`, `discovered`, `snapshot` or `sample`.'),
    server: z.string().nullable().describe('The API server. Shown to admins only.'),
    fingerprint: z.string().nullable().describe('The UID of its kube-system namespace.'),
    sameAs: z
      .array(z.string())
      .describe('Other names under which the same cluster is here. Shown to admins only.'),
    awaitsLabels: z
      .boolean()
      .describe(
        'It is new from a kubeconfig. Until it is labelled, it matches every approval rule’s selector.',
      ),
    version: z.string().nullable(),
    unreadable: z.array(named('UnreadableKind', z.object({ kind: z.string(), reason }))),
    unknownKinds: z
      .array(z.string())
      .describe('Kinds that cannot be read, or that a snapshot does not show.'),
    unknownAnswers: z.array(reason).describe('What cannot be told without those kinds.'),
    rightsToAdd: z
      .string()
      .nullable()
      .describe('YAML for `kubectl apply` that lets Taintdeck read the kinds that are forbidden to it.'),
    setAside: z
      .array(subject)
      .describe('Objects whose latest change the database refused, so that history lacks it. At most 20.'),
    polling: z.array(z.string()).describe('Kinds that cannot be watched, and are listed at an interval.'),
    slow: z.boolean().describe('It is `live`, but its API server takes over 2 s to answer.'),
    poolLabel: z.string().nullable().describe('The label that names pools, set or detected.'),
    settings: named(
      'ClusterSettings',
      z.object({
        comparisonOperators: z.boolean(),
        poolLabel: z.string().nullable(),
        admission: named('AdmissionSettings', z.object(forEachPlugin(pluginChoice))),
      }),
    ),
    replaced: z.boolean().describe('Another cluster answers at its address; writes wait for an admin.'),
    recordedSince: z.string().nullable().describe('The earliest instant that `at` can show.'),
    ...versionField,
  }),
);
export type Cluster = Shape<typeof cluster>;

const byName = z.object({ name: z.string() });
const kubeconfig = z.string().min(1).describe('The text of the file.');

export const cloudProviders = ['eks', 'gke', 'aks'] as const;

const cloudIdentityFields = {
  server: z.string().min(1).describe('The https address of the API server.'),
  caData: z.string().optional().describe('As `certificate-authority-data` in a kubeconfig.'),
  clusterName: z.string().optional().describe('EKS needs the name that the cluster has there.'),
  region: z.string().optional().describe('For EKS, where the address does not show it.'),
  roleArn: z.string().optional().describe('For EKS, a role that the server assumes first.'),
};

const credentialFields = {
  kubeconfig: kubeconfig.optional(),
  context: z.string().optional(),
  cloudIdentity: named(
    'CloudIdentityInput',
    z.strictObject({ provider: z.enum(cloudProviders), ...cloudIdentityFields }),
  )
    .optional()
    .describe('In place of a kubeconfig: the server signs in with its own workload identity.'),
};

export const listClusters = operation({
  name: 'clusters',
  method: 'GET',
  path: '/clusters',
  summary: 'List clusters by name',
  access: 'read',
  params: z.object({ ...pageParams, selector: z.string().optional() }),
  output: named('ClusterPage', z.object(pageFields(cluster))),
});

export const getCluster = operation({
  name: 'cluster',
  method: 'GET',
  path: '/clusters/{name}',
  summary: 'Get a cluster',
  access: 'read',
  params: byName,
  output: cluster,
});

const clusterAdmission = named(
  'ClusterAdmission',
  z.object({
    platform: z.string().nullable().describe('`AKS`, `EKS`, `GKE` or `OpenShift`, where one is recognised.'),
    plugins: z.array(
      named(
        'AdmissionPluginStatus',
        z.object({
          name: z.string(),
          on: z.boolean(),
          source: z
            .string()
            .describe('What decided it: `setting`, `pods`, `platform`, `namespace` or `default`.'),
        }),
      ),
    ),
    unseenAutoscaler: reason.nullable().describe('Set when an autoscaler runs whose pools cannot be seen.'),
  }),
);
export type ClusterAdmission = Shape<typeof clusterAdmission>;

export const getClusterAdmission = operation({
  name: 'clusterAdmission',
  method: 'GET',
  path: '/clusters/{name}/admission',
  summary: 'Which admission plugins are taken to be on in a cluster, and why',
  access: 'read',
  params: byName,
  output: clusterAdmission,
});

export const addCluster = operation({
  name: 'addCluster',
  method: 'POST',
  path: '/clusters',
  summary: 'Add a cluster, by a kubeconfig or by the server’s cloud identity',
  access: 'admin',
  status: 201,
  body: named(
    'ClusterInput',
    z.strictObject({
      name: clusterName,
      ...credentialFields,
      labels: labels.optional(),
    }),
  ),
  output: cluster,
});

export const updateCluster = operation({
  name: 'updateCluster',
  method: 'PATCH',
  path: '/clusters/{name}',
  summary: 'Change the labels, settings or credentials of a cluster',
  access: 'admin',
  params: byName.extend(versionParam),
  body: named(
    'ClusterUpdateInput',
    z.strictObject({
      labels: labels.optional().describe('Replaces all labels.'),
      poolLabel: z.string().min(1).max(317).nullable().optional().describe('Null detects it.'),
      comparisonOperators: z.boolean().optional().describe('Whether Gt and Lt tolerations match.'),
      admission: named('AdmissionSettingsInput', z.strictObject(forEachPlugin(pluginChoice.optional())))
        .optional()
        .describe('A plugin that is left out stays as it is.'),
      ...credentialFields,
      confirmReplacement: z.boolean().optional().describe('Accept the cluster that now answers.'),
    }),
  ),
  output: cluster,
});

export const removeCluster = operation({
  name: 'removeCluster',
  method: 'DELETE',
  path: '/clusters/{name}',
  summary: 'Stop watching a cluster and erase its credentials. Its history stays',
  access: 'admin',
  params: byName,
  output: done,
});

export const putSnapshot = operation({
  name: 'putSnapshot',
  method: 'PUT',
  path: '/clusters/{name}/snapshot',
  summary: 'Create or update a read-only cluster from YAML or JSON',
  access: 'admin',
  transfer: 'upload',
  params: z.object({ name: clusterName }),
  output: named('Snapshot', cluster.extend({ notes: z.array(reason) })),
});

export const addSampleFleet = operation({
  name: 'addSampleFleet',
  method: 'POST',
  path: '/sample-fleet',
  summary: 'Add three made-up clusters, with a week of plans and history',
  access: 'admin',
  status: 201,
  output: listClusters.output,
});

export const removeSampleFleet = operation({
  name: 'removeSampleFleet',
  method: 'DELETE',
  path: '/sample-fleet',
  summary: 'Remove the sample clusters and their week',
  access: 'admin',
  output: done,
});

export const inspectKubeconfig = operation({
  name: 'inspectKubeconfig',
  method: 'POST',
  path: '/kubeconfig/inspect',
  summary: 'List the contexts of a kubeconfig, and why any cannot be used',
  access: 'admin',
  body: named('KubeconfigInput', z.strictObject({ kubeconfig })),
  output: named(
    'KubeconfigContexts',
    z.object({
      currentContext: z.string().nullable(),
      contexts: z.array(
        named(
          'KubeconfigContext',
          z.object({
            name: z.string(),
            server: z.string().nullable(),
            refusal: reason.nullable(),
            cloudIdentity: named(
              'CloudIdentity',
              z.object({ provider: z.enum(cloudProviders), ...cloudIdentityFields }),
            )
              .optional()
              .describe(
                'Set when the server’s own identity would take the place of a cloud’s credential plugin.',
              ),
          }),
        ),
      ),
    }),
  ),
});

const connectionTest = named(
  'ConnectionTest',
  z.object({
    version: z.string().nullable(),
    user: z.string().nullable().describe('The name under which the API server knows the credential.'),
    error: reason.nullable(),
    permissions: z.array(
      named(
        'Permission',
        z.object({
          verb: z.string(),
          group: z.string(),
          resource: z.string(),
          purpose: z.string().describe('`read` or `edit`.'),
          optional: z
            .boolean()
            .optional()
            .describe('Set when only some answers about placement need the right.'),
          allowed: z.boolean(),
        }),
      ),
    ),
  }),
);
export type ConnectionTest = Shape<typeof connectionTest>;

export const testKubeconfig = operation({
  name: 'testKubeconfig',
  method: 'POST',
  path: '/kubeconfig/test',
  summary: 'Connect with a kubeconfig or a cloud identity and check its permissions, storing nothing',
  access: 'admin',
  body: named('KubeconfigTestInput', z.strictObject(credentialFields)),
  output: connectionTest,
});

export const testCluster = operation({
  name: 'testCluster',
  method: 'POST',
  path: '/clusters/{name}/test',
  summary: 'Check the connection and permissions of a cluster',
  access: 'admin',
  params: byName,
  output: connectionTest,
});

export const getRbacManifest = operation({
  name: 'rbacManifest',
  method: 'GET',
  path: '/rbac-manifest',
  summary: 'The least-privilege RBAC manifest for a cluster',
  access: 'read',
  params: z.object({
    mode: z.enum(['read-only', 'editing']).default('read-only'),
    user: z
      .string()
      .min(1)
      .max(1000)
      .optional()
      .describe('Gives the rights to this user, and makes no service account.'),
  }),
  output: named('RbacManifest', z.object({ yaml: z.string() })),
});
