import { Injectable } from '@nestjs/common';
import { listGaps, type Operation } from '@taintdeck/contract';
import { Fleet, type ClusterFilter } from '@taintdeck/fleet';
import { Handles, type Actor, type Call, type Reply } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import { gapsDuring, gapsField, type Gap } from './gaps';

@Injectable()
export class RecordGaps {
  constructor(
    private readonly database: Database,
    private readonly fleet: Fleet,
  ) {}

  @Handles(listGaps)
  async list({ actor, params }: Call<typeof listGaps>): Promise<Reply<typeof listGaps>> {
    return { items: await this.at(actor, params) };
  }

  /** None for the present, of which a cluster's status speaks. */
  async at(actor: Actor, { cluster, clusters, at }: ClusterFilter): Promise<Gap[]> {
    if (at === undefined) return [];
    const visible = await this.fleet.clusters(actor, { cluster, clusters, at });
    return gapsDuring(this.database.prisma, visible, new Date(at), new Date(at));
  }

  /** Every reply passes through here, so that no view of the past can forget its gaps. */
  async note({ transfer }: Operation, { actor, params }: Call<Operation>, reply: unknown): Promise<unknown> {
    if (transfer !== 'json' || params.at === undefined) return reply;
    return { ...(reply as object), ...gapsField(await this.at(actor, params)) };
  }
}
