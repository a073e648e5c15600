import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { rbacRules } from '@taintdeck/kube';
import * as lab from '@taintdeck/lab';

const { eventually } = lab;
const chart = fileURLToPath(new URL('../../../../deploy/helm/taintdeck', import.meta.url));
const required = ['--set=image.repository=example.invalid/taintdeck', '--set=existingSecret=taintdeck'];
const everything = [
  '--set=editing=true,serviceMonitor.enabled=true,serviceMonitor.labels.release=prometheus',
  '--set=ingress.enabled=true,ingress.host=taintdeck.example.com,ingress.tlsSecret=tls',
  '--set=kubeconfigs.existingSecret=fleet,kubeconfigs.keys={eu},env.TAINTDECK_REPOLL_SECONDS=600',
];
let plane;
let helm;
let server;
let kubelets;
let postgres;
let databaseUrl;

beforeAll(async () => {
  const [programs, started] = await Promise.all([lab.findPrograms('helm'), lab.borrowControlPlane()]);
  plane = started;
  const env = { HOME: lab.temporaryDirectory(), KUBECONFIG: plane.kubeconfigPath, HELM_NAMESPACE: 'ops' };
  helm = (...args) => promisify(execFile)(programs.helm, args, { env });
  await plane.create(
    lab.namespace('ops', { labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } }),
  );
  await plane.create(serviceMonitorDefinition);
  for (const name of ['n1', 'n2']) await plane.create(lab.node(name, { labels: { pool: name } }));
});

afterAll(async () => {
  await Promise.all([server?.stop(), kubelets?.stop()]);
  await Promise.all([plane?.stop(), postgres?.dispose()]);
});

const installedRules = async () =>
  (await plane.get('/apis/rbac.authorization.k8s.io/v1/clusterroles/ops:taintdeck')).rules;

async function applied(edit) {
  const { id } = await server.call('POST', '/plans', { reason: 'Test', ...edit });
  await server.call('POST', `/plans/${id}/apply`);
  return eventually(async () => {
    const plan = await server.call('GET', `/plans/${id}`);
    return plan.status !== 'applying' && plan;
  });
}

describe('the Helm chart', () => {
  it('passes lint, and names a value that is missing', async () => {
    await helm('lint', '--strict', chart, ...required);
    await helm('lint', '--strict', chart, ...required, ...everything);
    await expect(helm('template', chart, required[0])).rejects.toThrow('Set existingSecret');
  });

  it('gives the pod what the clouds’ workload identities need, and by default none of it', async () => {
    const directory = lab.temporaryDirectory();
    const [values, manifest] = [join(directory, 'values.json'), join(directory, 'manifest.yaml')];
    const accepted = async (given) => {
      writeFileSync(values, typeof given === 'string' ? given : JSON.stringify(given));
      writeFileSync(manifest, (await helm('template', chart, ...required, '-f', values)).stdout);
      const printed = await plane.kubectl('apply', '--dry-run=server', '-o', 'json', '-f', manifest);
      return Object.fromEntries(JSON.parse(printed).items.map((item) => [item.kind, item]));
    };
    expect(JSON.stringify(await accepted({}))).not.toMatch(/CLOUD_IDENTITY|GCE_/);
    const example = await accepted(readFileSync('deploy/examples/cloud-identity.yaml', 'utf8'));
    expect(example.Deployment.spec.template.spec.containers[0].env.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['TAINTDECK_CLOUD_IDENTITY_HOSTS', 'GCE_METADATA_HOST', 'AWS_ROLE_ARN']),
    );

    const annotations = { 'eks.amazonaws.com/role-arn': 'arn:aws:iam::111122223333:role/taintdeck' };
    const variable = { name: 'AZURE_CLIENT_ID', valueFrom: { secretKeyRef: { name: 'entra', key: 'id' } } };
    const mount = { name: 'entra', mountPath: '/var/run/secrets/entra' };
    const { Deployment, ServiceAccount } = await accepted({
      cloudIdentity: { hosts: ['*.azmk8s.io', '203.0.113.7'], gkeMetadataServer: true },
      serviceAccount: { annotations },
      podLabels: { 'azure.workload.identity/use': true },
      extraEnv: [variable],
      extraVolumes: [{ name: 'entra', projected: { sources: [{ serviceAccountToken: { path: 'token' } }] } }],
      extraVolumeMounts: [mount],
    });
    const { metadata, spec } = Deployment.spec.template;
    expect(ServiceAccount.metadata.annotations).toMatchObject(annotations);
    expect(metadata.labels['azure.workload.identity/use']).toBe('true');
    expect(spec.containers[0].volumeMounts).toContainEqual(mount);
    expect(spec.containers[0].env).toEqual(
      expect.arrayContaining([
        variable,
        { name: 'TAINTDECK_CLOUD_IDENTITY_HOSTS', value: '*.azmk8s.io,203.0.113.7' },
        { name: 'GCE_METADATA_HOST', value: 'metadata.google.internal' },
      ]),
    );
  });

  it('installs read-only, with pods that meet the restricted security standard', async () => {
    await helm('install', 'taintdeck', chart, ...required);
    expect(await installedRules()).toEqual(rbacRules('read-only'));
    const [pod] = await eventually(async () => {
      const { items } = await plane.get('/api/v1/namespaces/ops/pods');
      return items.length === 2 && items;
    });
    const [container] = pod.spec.containers;
    expect(container.securityContext.readOnlyRootFilesystem).toBe(true);
    expect(container.env).toContainEqual({ name: 'TAINTDECK_READ_ONLY', value: 'true' });
  });

  it('gives its service account enough to read everything, and no write', async () => {
    const kubeconfig = join(lab.temporaryDirectory(), 'kubeconfig');
    writeFileSync(kubeconfig, plane.kubeconfigFor({ token: await plane.tokenFor('ops', 'taintdeck') }));
    server = await lab.startTaintdeck({ kubeconfigs: [kubeconfig] });
    await server.untilLive('lab');
    expect(await server.call('GET', '/clusters/lab')).toMatchObject({
      unreadable: [],
      polling: [],
      nodeCount: 2,
    });
    const { permissions } = await server.call('POST', '/clusters/lab/test');
    expect(new Set(permissions.map(({ purpose, allowed }) => `${purpose} ${allowed}`))).toEqual(
      new Set(['read true', 'edit false']),
    );
  });

  it('upgrades to editing, which is enough to change tolerations and to drain', async () => {
    await helm('upgrade', 'taintdeck', chart, ...required, ...everything, '--set=replicas=0');
    expect(await installedRules()).toEqual(rbacRules('editing'));
    expect(await plane.kubectl('get', 'ingress,servicemonitor', '-n', 'ops', '-o', 'name')).toMatch(
      /^ingress.*\/taintdeck\nservicemonitor.*\/taintdeck\n$/,
    );
    await plane.create(lab.deployment('web', { nodeSelector: { pool: 'n2' }, replicas: 0 }));
    await plane.create(lab.node('n3'));
    await plane.create(lab.pod('lone', { nodeName: 'n3' }));
    kubelets = lab.startKubelets(plane);
    await eventually(async () =>
      expect((await server.call('GET', '/clusters/lab/nodes/n3')).pods).toHaveLength(1),
    );

    const add = [{ key: 'a', operator: 'Exists' }];
    const edits = [
      { tolerations: [{ clusters: ['lab'], kind: 'Deployment', name: 'web', add }] },
      { taints: [{ clusters: ['lab'], nodes: ['n3'], specs: ['a:NoExecute'] }], strategy: 'drain' },
    ];
    for (const edit of edits) expect(await applied(edit)).toMatchObject({ status: 'applied' });
    expect((await plane.request('GET', '/api/v1/namespaces/default/pods/lone')).status).toBe(404);
  });

  it('starts the server in a way that answers its probes and scrapes, with no right to write a file', async () => {
    const [container] = (await plane.get('/apis/apps/v1/namespaces/ops/deployments/taintdeck')).spec.template
      .spec.containers;
    const env = Object.fromEntries(container.env.map(({ name, value }) => [name, value]));
    const portNamed = (port) => String(container.ports.find(({ name }) => name === port).containerPort);
    const [port, metricsPort] = [await lab.freePort(), await lab.freePort()];
    const onThisMachine = { [env.TAINTDECK_PORT]: port, [env.TAINTDECK_METRICS_PORT]: metricsPort };
    const permissions = ['--permission', '--experimental-permission'].find((flag) =>
      process.allowedNodeEnvironmentFlags.has(flag),
    );
    const network = process.allowedNodeEnvironmentFlags.has('--allow-net') ? '--allow-net' : '';
    await server.stop();
    postgres = await lab.startPostgres();
    databaseUrl = await postgres.createDatabase();
    server = await lab.startTaintdeck({
      port,
      kubeconfigs: [plane.kubeconfigPath],
      env: {
        ...env,
        DATABASE_URL: databaseUrl,
        TAINTDECK_SECRET_KEY: lab.serverSecretKey,
        TAINTDECK_HOST: '127.0.0.1',
        TAINTDECK_METRICS_PORT: String(metricsPort),
        TAINTDECK_IN_CLUSTER: undefined,
        NODE_OPTIONS: `${permissions} --allow-fs-read=* ${network}`,
      },
    });
    await server.untilLive('lab');

    const { startupProbe, livenessProbe, readinessProbe } = container;
    const service = await plane.get('/api/v1/namespaces/ops/services/taintdeck');
    const metrics = await plane.get('/api/v1/namespaces/ops/services/taintdeck-metrics');
    const targets = [
      ...[startupProbe, livenessProbe, readinessProbe].map(({ httpGet }) => httpGet),
      { port: service.spec.ports[0].targetPort, path: '/' },
      { port: metrics.spec.ports[0].targetPort, path: '/metrics' },
    ];
    for (const target of targets) {
      const { status } = await fetch(
        `http://127.0.0.1:${onThisMachine[portNamed(target.port)]}${target.path}`,
      );
      expect([target, status]).toEqual([target, 200]);
    }
    const edit = { clusters: ['lab'], nodes: ['n1'], specs: ['b:NoSchedule'] };
    expect(await applied({ taints: [edit] })).toMatchObject({ status: 'applied' });
    expect(server.link).toMatch(/^https:\/\/taintdeck\.example\.com\//);
  });

  it('hands the server a settings document, as a file or as values, and restarts the pods when it changes', async () => {
    const file = join(lab.temporaryDirectory(), 'settings.yaml');
    const text = '# 污点 {{ .Values }}\nclusters:\n  - name: lab\n    labels: { tier: 007 }\n';
    writeFileSync(file, text);
    const installed = async (...values) => {
      await helm('upgrade', 'taintdeck', chart, ...required, '--set=replicas=0', ...values);
      const { template } = (await plane.get('/apis/apps/v1/namespaces/ops/deployments/taintdeck')).spec;
      const [{ env: variables, volumeMounts }] = template.spec.containers;
      const env = Object.fromEntries(variables.map(({ name, value }) => [name, value]));
      const volumeAt = (path) => {
        const { name, subPath } = volumeMounts.find(({ mountPath }) => mountPath === path) ?? {};
        return { ...template.spec.volumes.find((volume) => volume.name === name), subPath };
      };
      const { configMap, subPath } = volumeAt(env.TAINTDECK_SETTINGS_FILE);
      const { data } = await plane.get(`/api/v1/namespaces/ops/configmaps/${configMap.name}`);
      const { secret } = volumeAt(join(env.TAINTDECK_SETTINGS_FILE, '../secrets'));
      return { env, secret, document: data[subPath], annotations: template.metadata.annotations };
    };

    const first = await installed(
      `--set-file=settings.document=${file}`,
      '--set=settings.existingSecret=hooks',
    );
    expect(first).toMatchObject({
      document: text,
      env: { TAINTDECK_SETTINGS_PRUNE: 'false' },
      secret: { secretName: 'hooks' },
    });
    const rules = [{ name: 'Large', evictionsOver: 1_000_000 }];
    const second = await installed(
      `--set-json=settings.document=${JSON.stringify({ approvalRules: rules })}`,
      '--set=settings.prune=true',
    );
    expect(second.annotations).not.toEqual(first.annotations);

    await server.call('POST', '/approval-rules', { name: 'By hand' });
    await server.stop();
    writeFileSync(file, second.document);
    server = await server.startAgain({
      env: {
        TAINTDECK_SETTINGS_FILE: file,
        TAINTDECK_SETTINGS_PRUNE: second.env.TAINTDECK_SETTINGS_PRUNE,
      },
      databaseUrl,
    });
    expect((await server.call('GET', '/approval-rules')).items).toMatchObject(rules);
  });

  it('lets it list Secrets only where it discovers, and watches a whole Secret of kubeconfigs', async () => {
    await plane.create(lab.namespace('argocd'));
    const values = 'inCluster.enabled=false,discovery.namespaces={argocd},kubeconfigs.existingSecret=fleet';
    await helm('upgrade', 'taintdeck', chart, ...required, `--set=replicas=0,${values}`);
    const { spec } = (await plane.get('/apis/apps/v1/namespaces/ops/deployments/taintdeck')).spec.template;
    const [{ args, env, volumeMounts }] = spec.containers;
    expect(env).toContainEqual({ name: 'TAINTDECK_DISCOVER', value: 'argocd' });
    expect(args).toContain(
      `--kubeconfig=${volumeMounts.find(({ name }) => name === 'kubeconfigs').mountPath}`,
    );
    const account = await plane.get('/api/v1/namespaces/ops/serviceaccounts/taintdeck');
    expect(account.automountServiceAccountToken).toBe(true);

    const kubeconfig = join(lab.temporaryDirectory(), 'kubeconfig');
    writeFileSync(kubeconfig, plane.kubeconfigFor({ token: await plane.tokenFor('ops', 'taintdeck') }));
    await server.stop();
    server = await lab.startTaintdeck({
      kubeconfigs: [kubeconfig],
      env: { TAINTDECK_DISCOVER: 'lab/argocd,lab/ops' },
    });
    await eventually(async () =>
      expect((await server.call('GET', '/cluster-sources')).items.slice(1)).toMatchObject([
        { name: 'lab/argocd', errors: [], listedAt: expect.any(String) },
        { name: 'lab/ops', errors: [{ code: 'source_forbidden' }], listedAt: null },
      ]),
    );
  });
});

const serviceMonitorDefinition = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'servicemonitors.monitoring.coreos.com' },
  spec: {
    group: 'monitoring.coreos.com',
    scope: 'Namespaced',
    names: { kind: 'ServiceMonitor', plural: 'servicemonitors' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};
