import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { temporaryDirectory } from '@taintdeck/lab';
import { stringify } from 'yaml';

export interface AuditRelay {
  readonly apiServerFlags: readonly string[];
  /** Until this is called, events are dropped: they are those of loading the sample. */
  leadTo(endpoint: URL, token: string): void;
  stop(): void;
}

/** An API server needs its webhook's address when it starts, and Taintdeck issues the token only later. */
export async function startAuditRelay(): Promise<AuditRelay> {
  let target: { endpoint: URL; token: string } | undefined;
  const server = createServer((incoming, outgoing) => {
    if (!target) return void incoming.resume().on('end', () => outgoing.end());
    const headers = { authorization: `Bearer ${target.token}`, 'content-type': 'application/json' };
    const onward = request(target.endpoint, { method: 'POST', headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const configPath = join(temporaryDirectory('audit'), 'webhook');
  const cluster = { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  const contexts = [{ name: 'relay', context: { cluster: 'relay' } }];
  const config = {
    kind: 'Config',
    clusters: [{ name: 'relay', cluster }],
    contexts,
    'current-context': 'relay',
  };
  writeFileSync(configPath, stringify(config));
  return {
    apiServerFlags: [
      '--audit-policy-file=deploy/audit-policy.yaml',
      `--audit-webhook-config-file=${configPath}`,
      '--audit-webhook-batch-max-wait=1s',
    ],
    leadTo: (endpoint, token) => (target = { endpoint, token }),
    stop: () => server.close().closeAllConnections(),
  };
}
