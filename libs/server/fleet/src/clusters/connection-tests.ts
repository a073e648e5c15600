import { Injectable } from '@nestjs/common';
import type {
  BodyOf,
  DraftOf,
  inspectKubeconfig as inspectOperation,
  testKubeconfig,
} from '@taintdeck/contract';
import {
  inlineConnection,
  inlineCredentials,
  inspectKubeconfig,
  KubeError,
  KubeReader,
  type Connection,
} from '@taintdeck/kube';
import { DomainError, type Actor } from '@taintdeck/platform';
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

  inspect(kubeconfig: string): DraftOf<typeof inspectOperation> {
    return asBadInput(() => inspectKubeconfig(kubeconfig));
  }

  ofKubeconfig({ kubeconfig, context }: BodyOf<typeof testKubeconfig>): Promise<Outcome> {
    return test(inlineConnection(asBadInput(() => inlineCredentials(kubeconfig, context))));
  }

  async ofCluster(actor: Actor, name: string): Promise<Outcome> {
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
