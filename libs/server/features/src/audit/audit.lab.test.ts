import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as lab from '@taintdeck/lab';
import pg from 'pg';
import { mint, outcomeOf } from '@taintdeck/lab/people.test-kit';

const { eventually, node } = lab;
const policyPath = fileURLToPath(new URL('../../../../../deploy/audit-policy.yaml', import.meta.url));
const webhookPath = join(lab.temporaryDirectory(), 'webhook');
let plane, postgres, database, server, replica, proxy, webhook;

beforeAll(async () => {
  postgres = await lab.startPostgres();
  const databaseUrl = await postgres.createDatabase();
  [plane, server, replica] = await Promise.all([
    lab.startControlPlane({ controllers: false }),
    lab.startTaintdeck({ databaseUrl }),
    lab.startTaintdeck({ databaseUrl }),
  ]);
  database = new pg.Client(databaseUrl);
  await database.connect();
  proxy = await lab.startFaultProxy(plane.port);
  await server.call('POST', '/clusters', {
    name: 'eu',
    kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
  });
  await server.untilLive('eu');
  webhook = await server.call('POST', '/clusters/eu/audit-webhook');
});

afterAll(async () => {
  await Promise.all([server?.stop(), replica?.stop(), database?.end()]);
  await Promise.all([proxy?.stop(), plane?.stop(), postgres?.dispose()]);
});

const taint = (name, value) =>
  plane.patch(`/api/v1/nodes/${name}`, { spec: { taints: [{ key: 'k', value, effect: 'NoSchedule' }] } });
const changesOf = async (name) =>
  (await server.call('GET', '/changes?limit=1000')).items
    .filter(({ subject }) => subject.name === name)
    .reverse();
const named = (name, expected) =>
  eventually(async () =>
    expect((await changesOf(name)).map(({ type, actor }) => `${type} ${actor.name}`)).toEqual(expected),
  );
const attributionsOf = async (name) =>
  (
    await database.query(
      "SELECT actor_name, details FROM changes WHERE type = 'attribution' AND name = $1 ORDER BY sequence",
      [name],
    )
  ).rows;
const settled = () =>
  eventually(async () => (await database.query('SELECT FROM audited_writes WHERE fresh')).rowCount === 0);
const post = (to, items, token = webhook.token) =>
  to.request(
    'POST',
    new URL(webhook.url).pathname.replace('/api/v1', ''),
    { apiVersion: 'audit.k8s.io/v1', kind: 'EventList', items },
    { token },
  );
const eventFor = (responseObject, username, at = new Date(Date.now() - 1000)) => ({
  auditID: `${username}-${responseObject.metadata.resourceVersion}`,
  stage: 'ResponseComplete',
  verb: 'patch',
  user: { username },
  objectRef: { resource: 'nodes' },
  responseStatus: { code: 200 },
  responseObject,
  requestReceivedTimestamp: at.toISOString(),
});

describe('an audit event', () => {
  it('names a change recorded before it once, though two replicas get it', async () => {
    await plane.create(node('late'));
    const sentAt = new Date();
    const event = eventFor(await taint('late', 'a'), 'ana', sentAt);
    await named('late', ['node-added null', 'taints null']);
    await Promise.all([server, replica, server, replica].map((to) => post(to, [event, event])));
    await named('late', ['node-added null', 'taints ana']);
    await settled();
    expect(await attributionsOf('late')).toMatchObject([
      { actor_name: 'ana', details: { uncertain: false } },
    ]);
  });

  it('names a change recorded after it', async () => {
    await plane.create(node('early'));
    await named('early', ['node-added null']);
    proxy.stall();
    await post(replica, [eventFor(await taint('early', 'a'), 'bo')]);
    await settled();
    expect(await attributionsOf('early')).toEqual([]);
    await proxy.heal();
    await named('early', ['node-added null', 'taints bo']);
    expect(await attributionsOf('early')).toHaveLength(1);
  });

  it('of an earlier request for the same version takes over, and says that it is uncertain', async () => {
    await plane.create(node('twice'));
    const sentAt = Date.now();
    const written = await taint('twice', 'a');
    await post(server, [eventFor(written, 'second', new Date(sentAt))]);
    await named('twice', ['node-added null', 'taints second']);
    await post(server, [eventFor(written, 'first', new Date(sentAt - 5))]);
    await named('twice', ['node-added null', 'taints first']);
    expect((await changesOf('twice')).at(-1).audit.uncertain).toBe(true);
  });
});

describe('the token', () => {
  it("is an admin's to issue, and opens nothing but its own endpoint", async () => {
    const { token } = await mint(server, 'editor', [{ role: 'editor' }]);
    expect((await server.request('POST', '/clusters/eu/audit-webhook', undefined, { token })).status).toBe(
      403,
    );
    expect((await server.request('GET', '/clusters', undefined, { token: webhook.token })).status).toBe(401);
    for (const wrong of [null, lab.serverToken])
      expect(outcomeOf(await post(server, [], wrong))).toBe('401 audit_token_invalid');
    expect((await server.request('POST', '/audit-events/other', {}, { token: webhook.token })).status).toBe(
      401,
    );
    expect(outcomeOf(await post(server, 'no list'))).toBe('400 audit_events_invalid');
  });

  it('outlives a rotation by a day, and ends at once when revoked', async () => {
    const rotated = await server.call('POST', '/clusters/eu/audit-webhook');
    const statuses = () =>
      Promise.all([webhook, rotated].map(async ({ token }) => (await post(replica, [], token)).status));
    expect(await statuses()).toEqual([200, 200]);
    await database.query(
      "UPDATE audit_webhooks SET previous_expires_at = previous_expires_at - interval '1 day'",
    );
    expect(await statuses()).toEqual([401, 200]);
    expect(await server.call('DELETE', '/clusters/eu/audit-webhook')).toMatchObject({ enabled: false });
    expect(await statuses()).toEqual([401, 401]);
    webhook = await server.call('POST', '/clusters/eu/audit-webhook');
  });
});

describe('a real API server with the shipped policy', () => {
  async function restartWith(kubeconfig) {
    writeFileSync(webhookPath, kubeconfig);
    await plane.restartApiServer([
      `--audit-webhook-config-file=${webhookPath}`,
      `--audit-policy-file=${policyPath}`,
      '--audit-webhook-batch-max-wait=200ms',
    ]);
  }

  it('is given the policy that the dashboard shows', () => {
    expect(webhook.policy).toBe(readFileSync(policyPath, 'utf8'));
  });

  it('names who created, tainted, cordoned and deleted a node, and who edited a workload', async () => {
    await restartWith(webhook.kubeconfig);
    await plane.create(node('real'));
    await plane.create(lab.deployment('web'));
    await named('real', ['node-added admin']);
    await named('web', ['workload-added admin']);
    await plane.kubectl('taint', 'nodes', 'real', 'a=b:NoSchedule', '--as=dana', '--as-group=system:masters');
    await plane.kubectl('cordon', 'real');
    await plane.kubectl('delete', 'node', 'real');
    await plane.patch('/apis/apps/v1/namespaces/default/deployments/web', {
      spec: { template: { spec: { tolerations: [{ key: 'a', operator: 'Exists' }] } } },
    });
    await named('real', ['node-added admin', 'taints admin', 'cordon admin', 'node-removed admin']);
    await named('web', ['workload-added admin', 'tolerations admin']);
    const attributions = await attributionsOf('real');
    expect(attributions.map(({ details }) => details.impersonatedUser).sort()).toEqual([
      'dana',
      null,
      null,
      null,
    ]);
    expect((await server.call('GET', '/clusters/eu/audit-webhook')).lastEventAt).not.toBeNull();
  });

  it('sends the token as a bearer over TLS, and the chain still verifies', async () => {
    const [cert, key] = ['crt', 'key'].map((end) =>
      readFileSync(join(plane.directory, 'certs', `apiserver.${end}`)),
    );
    const front = createServer({ cert, key }, (incoming, outgoing) => {
      const upstream = request(
        replica.url + incoming.url,
        { method: 'POST', headers: incoming.headers },
        (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(upstream.on('error', () => outgoing.destroy()));
    });
    await once(front.listen(0, '127.0.0.1'), 'listening');
    try {
      const address = `https://127.0.0.1:${front.address().port}${new URL(webhook.url).pathname}`;
      await restartWith(
        webhook.kubeconfig.replace(
          /server: .*/,
          `server: ${address}\n      certificate-authority-data: ${plane.caData}`,
        ),
      );
      await plane.create(node('secure'));
      await named('secure', ['node-added admin']);
    } finally {
      front.close().closeAllConnections();
    }
    expect(await server.call('POST', '/history/verify')).toMatchObject({ intact: true });
  });
});
