import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Agent, get } from 'node:https';
import { adminToken, type ControlPlane } from '@taintdeck/lab';

const watchedPaths = [
  ...['pods', 'nodes', 'namespaces', 'persistentvolumes', 'persistentvolumeclaims'].map(
    (kind) => `/api/v1/${kind}`,
  ),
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

/** Every watched kind as JSON, in pages of 500, one after another, neither parsed nor kept. */
export async function rawRead(plane: ControlPlane): Promise<void> {
  const agent = new Agent({ keepAlive: true, ca: Buffer.from(plane.caData, 'base64') });
  const headers = { authorization: `Bearer ${adminToken}` };
  for (const path of watchedPaths) {
    for (let token: string | undefined = ''; token !== undefined;) {
      const request = get(`${plane.url}${path}?limit=500&continue=${token}`, { agent, headers });
      const [response] = (await once(request, 'response')) as [IncomingMessage];
      if (response.statusCode !== 200)
        throw new Error(`${path} answered ${response.statusCode ?? 'nothing'}`);
      let head = '';
      for await (const chunk of response) if (head.length < 1000) head += String(chunk);
      // The token is near the start, and is JSON in base64.
      token = /eyJ[\w-]+/.exec(head.slice(0, 600))?.[0];
    }
  }
  agent.destroy();
}
