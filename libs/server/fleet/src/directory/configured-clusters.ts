import { existsSync } from 'node:fs';
import { clusterName, renderReason } from '@taintdeck/contract';
import { inClusterConnection, KubeError, readKubeconfigFile, type Connection } from '@taintdeck/kube';
import { ConfigError, type ServeFlags } from '@taintdeck/platform';

/** A cluster that the operator named when starting the server. Its credentials are never stored. */
export interface ConfiguredCluster {
  readonly name: string;
  readonly source: 'kubeconfig' | 'service-account';
  /** Where it came from, for messages. */
  readonly origin: string;
  readonly connection: Connection;
}

export async function readConfiguredClusters({
  kubeconfigs,
  inCluster,
}: ServeFlags): Promise<Map<string, ConfiguredCluster>> {
  const found = (await Promise.all(kubeconfigs.map(clustersIn))).flat();
  if (inCluster !== null) found.push(ownCluster(inCluster));
  const clusters = new Map<string, ConfiguredCluster>();
  for (const cluster of found) {
    const { name, origin } = cluster;
    const other = clusters.get(name);
    const problem = clusterName.safeParse(name).error?.issues[0]?.message;
    if (problem !== undefined) {
      throw new ConfigError(
        `${JSON.stringify(name)} in ${origin} cannot name a cluster: ${problem}. Use --kubeconfig NAME=FILE.`,
      );
    }
    if (other) {
      throw new ConfigError(
        `Both ${other.origin} and ${origin} have a cluster named ${name}. Give each its own name with --kubeconfig NAME=FILE.`,
      );
    }
    clusters.set(name, cluster);
  }
  return clusters;
}

async function clustersIn(argument: string): Promise<ConfiguredCluster[]> {
  const separator = existsSync(argument) ? -1 : argument.indexOf('=');
  const origin = argument.slice(separator + 1);
  const { contexts, currentContext } = await readKubeconfigFile(origin).catch((error: unknown) => {
    throw error instanceof KubeError ? new ConfigError(renderReason(error.reason)) : error;
  });
  if (separator < 0) return contexts.map((context) => ({ ...context, source: 'kubeconfig', origin }));
  const current = contexts.length === 1 ? contexts[0] : contexts.find(({ name }) => name === currentContext);
  if (!current)
    throw new ConfigError(`${origin} has no current context. Choose one with kubectl config use-context.`);
  return [
    { name: argument.slice(0, separator), source: 'kubeconfig', origin, connection: current.connection },
  ];
}

function ownCluster(name: string): ConfiguredCluster {
  const connection = inClusterConnection();
  if (!connection)
    throw new ConfigError('--in-cluster works only in a pod whose service account token is mounted.');
  return { name, source: 'service-account', origin: '--in-cluster', connection };
}
