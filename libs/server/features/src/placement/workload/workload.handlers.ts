import { Injectable } from '@nestjs/common';
import {
  compareWorkload,
  getWorkload,
  getWorkloadRoom,
  listWorkloadPods,
  previewTolerations,
} from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { Comparisons } from './comparisons';
import { WorkloadViews } from './workload-views';

@Injectable()
export class WorkloadHandlers {
  constructor(
    private readonly comparisons: Comparisons,
    private readonly views: WorkloadViews,
  ) {}

  @Handles(getWorkload)
  view({ actor, params }: Call<typeof getWorkload>): Promise<Reply<typeof getWorkload>> {
    return this.views.view(actor, params);
  }

  @Handles(listWorkloadPods)
  pods({ actor, params }: Call<typeof listWorkloadPods>): Promise<Reply<typeof listWorkloadPods>> {
    return this.views.pods(actor, params);
  }

  @Handles(getWorkloadRoom)
  room({ actor, params }: Call<typeof getWorkloadRoom>): Promise<Reply<typeof getWorkloadRoom>> {
    return this.views.room(actor, params);
  }

  @Handles(compareWorkload)
  compare({ actor, params }: Call<typeof compareWorkload>): Promise<Reply<typeof compareWorkload>> {
    return this.comparisons.acrossClusters(actor, params);
  }

  @Handles(previewTolerations)
  preview({
    actor,
    params,
    body,
  }: Call<typeof previewTolerations>): Promise<Reply<typeof previewTolerations>> {
    return this.comparisons.withTolerations(actor, params, body);
  }
}
