import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect as connectTcp } from 'node:net';
import { join } from 'node:path';
import { inspect } from 'node:util';
import * as lab from '@taintdeck/lab';
import { inClusterConnection, KubeReader, readKubeconfigFile } from '../index';
import { connect, grant, listsPods, mirror, stopMirrors } from '../watch/mirror.test-kit';

const { refuse, startFront } = lab;
const planted = 'planted-secret-0123';
const authority = lab.temporaryDirectory();
let plane;
let folder;

const write = (name, content) => writeFileSync(join(folder, name), content, { mode: 0o700 });
const read = (name) => readFileSync(join(folder, name), 'utf8');
const kubeconfig = (user, cluster = {}) =>
  JSON.stringify({
    clusters: [
      { name: 'c', cluster: { server: plane.url, 'certificate-authority-data': plane.caData, ...cluster } },
    ],
    users: [{ name: 'u', user }],
    contexts: [{ name: 'x', context: { cluster: 'c', user: 'u' } }],
  });
const fromFile = async (user, cluster, options) => {
  write('config', kubeconfig(user, cluster));
  return (await readKubeconfigFile(join(folder, 'config'), options)).contexts[0].connection;
};
const failureOf = async (connection) => {
  const error = await listsPods(connection).catch((thrown) => thrown);
  expect(inspect([error, connection], { depth: null, showHidden: true })).not.toContain(planted);
  return error.reason;
};
const certificate = (directory, name, subject, ...signing) => {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
  const args = ['req', '-x509', ...key, '-subj', subject, '-out', `${name}.crt`, ...signing];
  execFileSync('openssl', args, { cwd: directory, stdio: 'pipe' });
};
const signed = ['-CA', join(authority, 'ca.crt'), '-CAkey', join(authority, 'ca.key')];
const plugin = (script, more = {}) => {
  write('plugin', `#!/bin/sh\ncd "$(dirname "$0")"\n${script}\n`);
  return { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: './plugin', ...more } };
};
const printingStatus = () =>
  plugin('echo "$KUBERNETES_EXEC_INFO" >> runs; cat status', { provideClusterInfo: true });
const offer = (status) => write('status', JSON.stringify({ status }));
const runs = () => read('runs').trim().split('\n');

beforeAll(async () => {
  certificate(authority, 'ca', '/CN=clients');
  const apiServerFlags = [`--client-ca-file=${join(authority, 'ca.crt')}`];
  plane = await lab.startControlPlane({ controllers: false, apiServerFlags });
});
beforeEach(() => {
  folder = lab.temporaryDirectory();
});
afterEach(stopMirrors);
afterAll(() => plane.stop());

describe('an exec plugin', () => {
  it('runs once for many requests, and is told about the cluster', async () => {
    const connection = await fromFile(printingStatus());
    offer({ token: lab.adminToken });
    await Promise.all([1, 2, 3, 4].map(() => listsPods(connection)));
    expect(runs().map((info) => JSON.parse(info))).toMatchObject([
      { kind: 'ExecCredential', spec: { interactive: false, cluster: { server: plane.url } } },
    ]);
  });

  it('runs again when its token nears expiry', async () => {
    const connection = await fromFile(printingStatus());
    offer({ token: lab.limitedToken, expirationTimestamp: new Date(Date.now() + 5000).toISOString() });
    expect((await failureOf(connection)).code).toBe('kube_forbidden');
    offer({ token: lab.adminToken });
    await lab.eventually(() => listsPods(connection));
  });

  it('keeps a watcher in step when its token is revoked', async () => {
    const token = await grant(plane, 'revoked', [
      { apiGroups: [''], resources: ['nodes'], verbs: ['list', 'watch'] },
    ]);
    const connection = await fromFile(printingStatus());
    offer({ token });
    const copy = mirror(connection, { kinds: ['Node'], probeSeconds: 0.3 });
    await copy.becomes('live');

    await plane.remove('/api/v1/namespaces/default/serviceaccounts/revoked');
    await copy.becomes('unreachable');
    expect(copy.health().error.code).toBe('kube_unauthorized');
    await plane.create(lab.node('meanwhile'));
    offer({ token: lab.adminToken });
    await copy.becomes('live');
    await copy.matches(plane);
  });

  it('may give a client certificate', async () => {
    certificate(folder, 'me', '/O=system:masters/CN=me', ...signed);
    offer({ clientCertificateData: read('me.crt'), clientKeyData: read('me.key') });
    expect(await listsPods(await fromFile(printingStatus()))).toEqual([]);
  });

  it('says why it failed, without its secrets', async () => {
    const env = [{ name: 'KEY', value: planted }];
    const expired = await failureOf(
      await fromFile(plugin('echo "session $KEY expired" >&2; exit 1', { env })),
    );
    expect(expired.params.message).toBe('session [hidden] expired');
    expect((await failureOf(await fromFile(plugin(`echo ${planted}`)))).code).toBe(
      'kube_plugin_output_invalid',
    );
    const hanging = await fromFile(plugin('exec sleep 600'), {}, { pluginTimeoutSeconds: 0.2 });
    expect((await failureOf(hanging)).code).toBe('kube_plugin_timeout');
    expect(
      await failureOf(await fromFile({ exec: { command: './absent', installHint: 'Install it' } })),
    ).toEqual({
      code: 'kube_plugin_missing',
      params: { command: './absent', hint: 'Install it' },
    });
  });

  it('is never run from a pasted kubeconfig', () => {
    const { exec } = plugin('touch ran');
    expect(() => connect(kubeconfig({ exec: { ...exec, command: join(folder, 'plugin') } }))).toThrow(
      'exec_refused',
    );
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  });
});

describe('credentials in files', () => {
  it("follow a service account's rotating token", async () => {
    write('ca.crt', atob(plane.caData));
    write('token', `${planted}\n`);
    expect(inClusterConnection({}, folder)).toBeNull();
    const env = { KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: `${plane.port}` };
    const connection = inClusterConnection(env, folder);
    expect((await failureOf(connection)).code).toBe('kube_unauthorized');
    write('token', `${lab.adminToken}\n`);
    expect(await listsPods(connection)).toEqual([]);
  });

  it('follow a rotated client certificate, on the same reader', async () => {
    certificate(folder, 'me', '/O=system:masters/CN=me');
    const reader = new KubeReader(await fromFile({ 'client-certificate': 'me.crt', 'client-key': 'me.key' }));
    await expect(reader.read('Node', null, 'none')).rejects.toMatchObject({ status: 401 });
    certificate(folder, 'me', '/O=system:masters/CN=me', ...signed);
    expect(await reader.read('Node', null, 'none')).toBeNull();
    reader.close();
  });

  it('name a token file that is empty', async () => {
    const file = join(folder, 'empty');
    writeFileSync(file, '\r\n');
    expect(await failureOf(await fromFile({ tokenFile: 'empty' }))).toEqual({
      code: 'kube_token_file_empty',
      params: { file },
    });
  });

  it('name a file that is missing', async () => {
    expect(await failureOf(await fromFile({ tokenFile: 'gone' }))).toEqual({
      code: 'kube_file_unreadable',
      params: { file: join(folder, 'gone'), cause: 'ENOENT' },
    });
  });
});

describe('a pasted kubeconfig', () => {
  it('verifies the server unless told not to', async () => {
    const unknown = { 'certificate-authority-data': null };
    expect((await failureOf(connect(kubeconfig({ token: planted }, unknown)))).code).toBe('kube_tls_failed');
    const misnamed = { 'tls-server-name': 'other.invalid' };
    expect((await failureOf(connect(kubeconfig({ token: planted }, misnamed)))).code).toBe('kube_tls_failed');
    const insecure = { ...unknown, 'insecure-skip-tls-verify': true };
    expect(await listsPods(connect(kubeconfig({ token: lab.adminToken }, insecure)))).toEqual([]);
  });

  it('impersonates as it is told', async () => {
    const as = { token: lab.adminToken, as: 'auditor' };
    expect((await failureOf(connect(kubeconfig(as)))).params.message).toContain('User "auditor"');
    expect(await listsPods(connect(kubeconfig({ ...as, 'as-groups': ['a', 'system:masters'] })))).toEqual([]);
  });

  it.each([
    ['kube_forbidden', (request, response) => refuse(response, 403, `bad ${request.headers.authorization}`)],
    ['kube_redirected', (request, response) => response.writeHead(307, { location: request.url }).end()],
    ['kube_unexpected_status', (_request, response) => response.writeHead(502).end(`<p>${planted}`)],
    ['kube_not_an_api_server', (_request, response) => response.end(`<p>${planted}`)],
    ['kube_not_an_api_server', (_request, response) => response.end('{}')],
    ['kube_connection_failed', (_request, response) => response.destroy()],
  ])('gives %s, and never the token, for an odd server', async (code, answer) => {
    const front = await startFront(plane, answer);
    const failure = await failureOf(connect(kubeconfig({ token: planted }, { server: front.url }))).finally(
      front.stop,
    );
    expect(failure.code).toBe(code);
  });

  it("keeps the server's path, as Rancher needs", async () => {
    const front = await startFront(plane, (request, response) => {
      if (!request.url.startsWith('/k8s/c-1/api')) return refuse(response, 404);
      request.url = request.url.slice('/k8s/c-1'.length);
      return false;
    });
    const connection = connect(kubeconfig({ token: lab.adminToken }, { server: `${front.url}/k8s/c-1/` }));
    expect(await listsPods(connection).finally(front.stop)).toEqual([]);
  });

  it.each(['http', 'socks5'])('goes through a %s proxy', async (scheme) => {
    let tunnels = 0;
    const tunnel = (client, reply) => {
      const upstream = connectTcp(plane.port, '127.0.0.1').on('error', () => client.destroy());
      tunnels++;
      client.on('error', () => upstream.destroy()).write(reply);
      client.pipe(upstream).pipe(client);
    };
    const proxy = createServer().on('connect', (_request, client) =>
      tunnel(client, 'HTTP/1.1 200 OK\r\n\r\n'),
    );
    if (scheme === 'socks5') {
      proxy.removeAllListeners('connection').on('connection', async (client) => {
        await once(client, 'data');
        client.write(Buffer.from([5, 0]));
        await once(client, 'data');
        tunnel(client, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      });
    }
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    const cluster = { 'proxy-url': `${scheme}://127.0.0.1:${proxy.address().port}` };
    const pods = await listsPods(connect(kubeconfig({ token: lab.adminToken }, cluster))).finally(() =>
      proxy.close(),
    );
    expect([pods, tunnels]).toEqual([[], 1]);
  });
});
