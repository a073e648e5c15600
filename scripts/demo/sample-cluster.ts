import { seedCluster, startControlPlane, startKubelets, type ControlPlane } from '@taintdeck/lab';
import type { SampleCluster } from '@taintdeck/manifests';
import type { AuditRelay } from './audit-relay';

export async function startSampleCluster(
  { name, objects }: SampleCluster,
  apiServerFlags?: readonly string[],
): Promise<ControlPlane> {
  const plane = await startControlPlane({ name, apiServerFlags });
  await seedCluster(plane, objects);
  startKubelets(plane, 1000);
  return plane;
}

/** Labels a cluster, and has its API server tell Taintdeck who makes each change. */
export async function setUpSampleCluster(
  link: URL,
  token: string,
  { name, labels }: SampleCluster,
  relay: AuditRelay,
): Promise<void> {
  const send = async (method: string, path: string, body: object): Promise<unknown> => {
    const response = await fetch(new URL(`/api/v1/clusters/${name}${path}`, link), {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`Could not set ${name} up: ${await response.text()}`);
    return response.json();
  };
  await send('PATCH', '', { labels });
  const webhook = (await send('POST', '/audit-webhook', {})) as { url: string; token: string };
  relay.leadTo(new URL(webhook.url, link), webhook.token);
}
