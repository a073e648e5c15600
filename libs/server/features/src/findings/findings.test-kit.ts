import { borrowControlPlane, startPostgres, startTaintdeck, runTaintdeck, serverToken } from '@taintdeck/lab';

/** A server that collects a real API server as `eu`. */
export async function startFleet(env = {}, controllers = false) {
  const [plane, postgres] = await Promise.all([
    borrowControlPlane({ name: 'eu', controllers }),
    startPostgres(),
  ]);
  const databaseUrl = await postgres.createDatabase();
  const server = await startTaintdeck({ databaseUrl, env });
  return {
    plane,
    server,
    databaseUrl,
    async connect(name = 'eu', labels = {}) {
      await server.call('POST', '/clusters', { name, labels, kubeconfig: plane.kubeconfigText });
      await server.untilLive(name);
    },
    upload: (name, items) =>
      server.call(
        'PUT',
        `/clusters/${name}/snapshot`,
        JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      ),
    findings: async (query, how?) => (await server.call('GET', `/findings?${query}`, undefined, how)).items,
    holderOf: async (...grants) => ({
      token: (await server.call('POST', '/tokens', { name: crypto.randomUUID(), grants })).token,
    }),
    cli: (args, input?) =>
      runTaintdeck(args, { env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken }, input }),
    async stop() {
      await server.stop();
      await Promise.all([plane.stop(), postgres.dispose()]);
    },
  };
}

export const briefly = (findings) => findings.map(({ rule, subject }) => `${rule} ${subject.name}`);
export const refusalOf = ({ status, body }) => `${status} ${body?.code}`;
export const fromNow = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();
