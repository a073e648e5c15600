import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, get } from 'node:https';
import { createInterface } from 'node:readline';
import { adminToken, type ControlPlane } from '@taintdeck/lab';

export const podsPath = '/api/v1/pods';
export const watchedPaths = [
  podsPath,
  ...['nodes', 'namespaces', 'persistentvolumes', 'persistentvolumeclaims'].map((kind) => `/api/v1/${kind}`),
  ...['deployments', 'replicasets', 'statefulsets', 'daemonsets'].map((kind) => `/apis/apps/v1/${kind}`),
  '/apis/batch/v1/jobs',
  '/apis/batch/v1/cronjobs',
  '/apis/policy/v1/poddisruptionbudgets',
  '/apis/node.k8s.io/v1/runtimeclasses',
  '/apis/scheduling.k8s.io/v1/priorityclasses',
  ...['storageclasses', 'csinodes', 'csidrivers', 'volumeattachments'].map(
    (kind) => `/apis/storage.k8s.io/v1/${kind}`,
  ),
];

const json = 'application/json';
export const protobuf = 'application/vnd.kubernetes.protobuf';

function agentFor(plane: ControlPlane): Agent {
  return new Agent({ keepAlive: true, ca: Buffer.from(plane.caData, 'base64') });
}

async function open(
  plane: ControlPlane,
  agent: Agent,
  path: string,
  accept = json,
): Promise<IncomingMessage> {
  const request = get(plane.url + path, {
    agent,
    headers: { accept, authorization: `Bearer ${adminToken}` },
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${path} answered ${response.statusCode ?? 'nothing'}`);
  return response;
}

/** Pages of 500, one after another, neither parsed nor kept. */
export async function rawRead(plane: ControlPlane, paths: readonly string[], accept = json): Promise<void> {
  const agent = agentFor(plane);
  for (const path of paths) {
    for (let token: string | undefined = ''; token !== undefined;) {
      let head = '';
      for await (const chunk of await open(plane, agent, `${path}?limit=500&continue=${token}`, accept))
        if (head.length < 1000) head += String(chunk);
      // In either encoding, the token is near the start, and is JSON in base64.
      token = /eyJ[\w-]+/.exec(head.slice(0, 600))?.[0];
    }
  }
  agent.destroy();
}

/** Calls back with each event of one node, unparsed. Returns how to stop. */
export async function bareWatch(
  plane: ControlPlane,
  node: string,
  onLine: (line: string) => void,
): Promise<() => void> {
  const agent = agentFor(plane);
  const response = await open(
    plane,
    agent,
    `/api/v1/nodes?watch=1&resourceVersion=0&fieldSelector=metadata.name%3D${node}`,
  );
  createInterface(response)
    .on('line', onLine)
    .on('error', () => undefined);
  return () => agent.destroy();
}
