import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, get as open } from 'node:https';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { adminToken, eventually, markRunning, node, type ControlPlane, type Taintdeck } from '@taintdeck/lab';
import { formatTaint } from '@taintdeck/scheduling';

export const nodePath = (name: string) => `/api/v1/nodes/${name}`;
export const codesOf = (notes) => notes.map((note) => (note.reason ?? note).code);
export const statusesOf = ({ steps }) => steps.map(({ status }) => status);
export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();

export async function taintsOn(plane: ControlPlane, name: string) {
  return ((await plane.get(nodePath(name))).spec.taints ?? []).map(formatTaint).sort();
}

/** Writes a node's whole list, as someone outside Taintdeck. */
export function setTaints(plane: ControlPlane, name: string, ...taints: string[]) {
  return plane.patch(nodePath(name), { spec: { taints: node(name, { taints }).spec.taints } });
}

/** Nodes NAME-1, NAME-2 and so on, labelled pool=NAME, so that each test has its own. */
export async function addPool(plane: ControlPlane, pool: string, size = 1, taints: string[] = []) {
  const names = Array.from({ length: size }, (_, index) => `${pool}-${index + 1}`);
  await Promise.all(names.map((name) => plane.create(node(name, { taints, labels: { pool } }))));
  return names;
}

export function tainting(pool: string, specs: string | string[], fields = {}, edit = {}) {
  const taints = [{ clusters: ['lab'], selector: `pool=${pool}`, specs: [specs].flat(), ...edit }];
  return { reason: `Edit ${pool}`, taints, ...fields };
}

export const podsPath = (namespace: string) => `/api/v1/namespaces/${namespace}/pods`;

/** Pods for a test of its own, on a control plane that has yet to be started. */
export function podsOn(plane: () => ControlPlane) {
  const podsIn = async (namespace) => (await plane().get(podsPath(namespace))).items;

  /** Runs workloads on the pool NAME, in the namespace NAME. Replacements may also go to the pool NAME-spare. */
  async function populate(name, size, podCount, objectsWith) {
    const nodes = await addPool(plane(), name, size);
    const matchExpressions = [{ key: 'pool', operator: 'In', values: [name, `${name}-spare`] }];
    const required = { nodeSelectorTerms: [{ matchExpressions }] };
    const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: required } };
    for (const object of objectsWith({ namespace: name, affinity }, nodes)) await plane().create(object);
    await untilRunning(name, podCount);
    return nodes;
  }

  function untilRunning(namespace, count) {
    return eventually(async () => {
      await markRunning(plane());
      const { items: budgets } = await plane().get(
        `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets`,
      );
      const running = (await podsIn(namespace)).filter(({ status }) => status.phase === 'Running');
      expect(running).toHaveLength(count);
      return budgets.every(
        ({ status }) => status.expectedPods > 0 && status.currentHealthy === status.expectedPods,
      );
    });
  }

  return { podsIn, populate, untilRunning };
}

/** The calls that tests make on plans. It asks for the server each time, because tests restart it. */
export function plansOn(server: () => Taintdeck) {
  const get = (id: string, who?) => server().call('GET', `/plans/${id}`, undefined, who);
  const until = (id: string, expected: object, who?) =>
    eventually(async () => {
      const plan = await get(id, who);
      expect(plan).toMatchObject(expected);
      return plan;
    });
  const plans = {
    get,
    until,
    ask: (input, who?) => server().request('POST', '/plans', input, who),
    create: (input, who?) => server().call('POST', '/plans', input, who),
    act: (id: string, action: string, body?, who?) =>
      server().request('POST', `/plans/${id}/${action}`, body, who),
    do: (id: string, action: string, body?, who?) =>
      server().call('POST', `/plans/${id}/${action}`, body, who),
    async ended(id: string) {
      const hasEnded = async () => (await server().call('GET', `/plans/${id}/summary`)).finishedAt !== null;
      await eventually(hasEnded, { intervalMs: 20, what: `the end of the plan ${id}` });
      return get(id);
    },
    async apply(id: string, who?) {
      await plans.do(id, 'apply', undefined, who);
      return plans.ended(id);
    },
    run: async (input, who?) => plans.apply((await plans.create(input, who)).id, who),
    revert: async (id: string) => plans.apply((await plans.do(id, 'revert')).id),
    async changesOf(name: string, type = 'taints') {
      const { items } = await server().call('GET', `/changes?node=${name}&limit=1000`);
      return items.filter((change) => change.type === type);
    },
  };
  return plans;
}

/**
 * A real admission webhook for updates of nodes. `judge` may wait, and may answer with the fields of an
 * admission response; it serves with the API server's own certificate, which is good for loopback.
 */
export async function startWebhook(plane: ControlPlane) {
  const [cert, key] = ['crt', 'key'].map((type) =>
    readFileSync(join(plane.directory, `certs/apiserver.${type}`)),
  );
  let heard = false;
  const server = createServer({ cert, key }, async (incoming, outgoing) => {
    const { apiVersion, kind, request } = await json(incoming);
    heard = true;
    const response = { uid: request.uid, allowed: true, ...(await webhook.judge(request)) };
    outgoing
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ apiVersion, kind, response }));
  });
  const webhook = {
    judge: (_request) => undefined,
    stop: () => server.close().closeAllConnections(),
  };
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await plane.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'judge' },
    webhooks: [
      {
        name: 'judge.example.com',
        clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: plane.caData },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['UPDATE'], resources: ['nodes'] }],
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 30,
      },
    ],
  });
  const [probe] = await addPool(plane, 'probe');
  await eventually(() => setTaints(plane, probe).then(() => heard));
  await plane.remove(nodePath(probe));
  return webhook;
}

/** Collects what the API server reports on a collection after a resourceVersion, with the time of arrival. */
export function watchEvents(plane: ControlPlane, path: string, since: string, onEvent = () => undefined) {
  const events = [];
  const options = {
    ca: Buffer.from(plane.caData, 'base64'),
    headers: { authorization: `Bearer ${adminToken}` },
  };
  const request = open(`${plane.url}${path}?watch=1&resourceVersion=${since}`, options, (response) => {
    createInterface(response)
      .on('error', () => undefined)
      .on('line', (line) => {
        events.push({ ...JSON.parse(line), at: Date.now() });
        onEvent();
      });
  }).on('error', () => undefined);
  return { events, stop: () => request.destroy() };
}

export const denial = { allowed: false, status: { code: 403, message: 'this pool is frozen' } };

/** Keeps the real write to a node waiting in admission until `release` is called. */
export function holdWriteTo(webhook, name) {
  return new Promise((held) => {
    webhook.judge = (request) =>
      request.name === name && !request.dryRun
        ? new Promise((release) => held((answer = {}) => release(answer)))
        : undefined;
  });
}
