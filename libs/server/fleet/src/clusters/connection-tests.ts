import { Injectable } from '@nestjs/common';
import {
  getRbacManifest,
  inspectKubeconfig as inspectOperation,
  testCluster,
  testKubeconfig,
  type DraftOf,
} from '@taintdeck/contract';
import {
  inlineConnection,
  inlineCredentials,
  inspectKubeconfig,
  KubeError,
  KubeReader,
  rbacManifest,
  type Connection,
} from '@taintdeck/kube';
import { DomainError, Handles, type Call, type Reply } from '@taintdeck/platform';
import { Connections } from '../directory/connections';
import { Fleet } from '../reading/fleet';

type Outcome = DraftOf<typeof testKubeconfig>;

export function asBadInput<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof KubeError ? new DomainError('invalid', error.reason) : error;
  }
}

@Injectable()
export class ConnectionTests {
  constructor(
    private readonly fleet: Fleet,
    private readonly connections: Connections,
  ) {}

  @Handles(getRbacManifest)
  rights({ params }: Call<typeof getRbacManifest>): Reply<typeof getRbacManifest> {
    return { yaml: rbacManifest(params.mode) };
  }

  @Handles(inspectOperation)
  inspect({ body }: Call<typeof inspectOperation>): Reply<typeof inspectOperation> {
    return asBadInput(() => inspectKubeconfig(body.kubeconfig));
  }

  @Handles(testKubeconfig)
  ofKubeconfig({ body: { kubeconfig, context } }: Call<typeof testKubeconfig>): Promise<Outcome> {
    return test(inlineConnection(asBadInput(() => inlineCredentials(kubeconfig, context))));
  }

  @Handles(testCluster)
  async ofCluster({ actor, params: { name } }: Call<typeof testCluster>): Promise<Outcome> {
    return test(await this.connections.of(await this.fleet.cluster(actor, name)));
  }
}

async function test(connection: Connection): Promise<Outcome> {
  const reader = new KubeReader(connection);
  try {
    return { version: await reader.version(), permissions: await reader.checkAccess(), error: null };
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    return { version: null, permissions: [], error: error.reason };
  } finally {
    reader.close();
  }
}
