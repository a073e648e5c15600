import { borrowControlPlane, startFaultProxy, startPostgres, startTaintdeck } from '@taintdeck/lab';
import { startWebhook } from '../plans.test-kit';

export const both = { clusters: ['lab', 'far'] };

/** A server that watches `lab`, whose node writes pass a webhook, and `far`, which is behind a fault proxy. */
export async function startTwoClusters() {
  const [plane, far, postgres] = await Promise.all([
    borrowControlPlane({ controllers: false }),
    borrowControlPlane({ controllers: false, name: 'far' }),
    startPostgres(),
  ]);
  const [proxy, webhook, server] = await Promise.all([
    startFaultProxy(far.port),
    startWebhook(plane),
    startTaintdeck({ databaseUrl: await postgres.createDatabase(), kubeconfigs: [plane.kubeconfigPath] }),
  ]);
  const kubeconfig = far.kubeconfigFor({ server: proxy.url });
  await server.call('POST', '/clusters', { name: 'far', kubeconfig });
  await server.untilLive('lab', 'far');
  const stopClusters = () =>
    Promise.all([plane.stop(), far.stop(), proxy.stop(), postgres.dispose(), webhook.stop()]);
  return { plane, far, proxy, webhook, server, stopClusters };
}
