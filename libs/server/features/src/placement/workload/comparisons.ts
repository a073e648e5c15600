import { Injectable } from '@nestjs/common';
import { compareWorkload, groupView, previewTolerations, type DraftOf } from '@taintdeck/contract';
import { Fleet, type VisibleCluster } from '@taintdeck/fleet';
import { DomainError, Handles, pageOf, type Call, type Reply } from '@taintdeck/platform';
import { effectiveTolerations, placementOf, schedulerOf, validateTolerations } from '@taintdeck/scheduling';
import { findWorkload, type WorkloadName } from '../common/find-subject';
import { cellOf, cellsOf, partsOf, placementIn } from '../common/group-verdicts';
import { PlacementStates } from '../common/placement-states';
import { PodCensus } from '../common/pod-census';
import { unknownPartsOf } from '../common/unknown-parts';

type Comparison = DraftOf<typeof compareWorkload>;

const clustersPerPage = 20;

/** One workload beside itself: in other clusters, or with other tolerations. */
@Injectable()
export class Comparisons {
  constructor(
    private readonly fleet: Fleet,
    private readonly states: PlacementStates,
  ) {}

  @Handles(compareWorkload)
  async acrossClusters({ actor, params }: Call<typeof compareWorkload>): Promise<Comparison> {
    const limit = Math.min(params.limit, clustersPerPage);
    const page = pageOf(await this.fleet.clusters(actor, params), ({ name }) => [name], { ...params, limit });
    const items = [];
    for (const cluster of page.items) items.push(await this.inCluster(cluster, params));
    return { ...page, items };
  }

  @Handles(previewTolerations)
  async withTolerations({
    actor,
    params: { cluster: name, at },
    body: { tolerations, ...wanted },
  }: Call<typeof previewTolerations>): Promise<Reply<typeof previewTolerations>> {
    const { cluster, visible, whole: state } = await this.states.read(actor, { cluster: name, at });
    const { owner, named: before } = findWorkload(cluster, visible, { ...wanted, at });
    const after = { ...before, spec: { ...before.spec, tolerations } };
    const census = new PodCensus(state);
    const tally = census.tally(owner);
    return {
      problems: validateTolerations(tolerations, state.settings),
      tolerations: effectiveTolerations(state, after),
      eligibleBefore: placementOf(state).eligibleCount(before),
      eligibleAfter: placementOf(state).eligibleCount(after),
      groups: census.groups.map((group) => ({
        ...placementIn(state, after, group, tally.runningIn(group)),
        before: cellOf(partsOf(state, before, group), tally.runningIn(group)),
      })),
      unknown: unknownPartsOf(cluster, state, at),
    };
  }

  private async inCluster(
    cluster: VisibleCluster,
    wanted: WorkloadName,
  ): Promise<Comparison['items'][number]> {
    try {
      const { visible, whole: state } = await this.states.of(cluster, wanted.at);
      const { owner } = findWorkload(cluster, visible, wanted);
      const census = new PodCensus(state);
      const tally = census.tally(owner);
      return {
        cluster: cluster.name,
        found: true,
        error: null,
        declared: owner.spec.tolerations,
        scheduler: schedulerOf(owner) ?? null,
        problems: tally.problems,
        groups: census.groups.map(groupView),
        cells: cellsOf(state, owner, census.groups, tally.runningIn),
      };
    } catch (error) {
      if (!(error instanceof DomainError)) throw error;
      const outcome =
        error.reason.code === 'workload_unknown'
          ? { found: false, error: null }
          : { found: null, error: error.reason };
      return {
        cluster: cluster.name,
        ...outcome,
        declared: [],
        scheduler: null,
        problems: [],
        groups: [],
        cells: [],
      };
    }
  }
}
