import { stringify } from 'yaml';

/** Kubernetes clients send a kubeconfig's token only over TLS, but a password in the address always. */
export function webhookKubeconfig(url: string, token: string): string {
  const secure = url.startsWith('https:');
  const server = secure ? url : url.replace('://', `://audit:${token}@`);
  return stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'taintdeck',
    clusters: [{ name: 'taintdeck', cluster: { server } }],
    users: [{ name: 'api-server', user: { token } }],
    contexts: [{ name: 'taintdeck', context: { cluster: 'taintdeck', user: 'api-server' } }],
  });
}

export function webhookTokenOf(authorization = ''): string | undefined {
  const [, scheme, value = ''] = /^(Bearer|Basic) +(.+)$/i.exec(authorization) ?? [];
  if (scheme === undefined) return undefined;
  return scheme.toLowerCase() === 'bearer' ? value : Buffer.from(value, 'base64').toString().split(':')[1];
}
