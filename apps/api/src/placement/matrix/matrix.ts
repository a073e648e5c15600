import { Injectable } from '@nestjs/common';
import {
  groupView,
  type DraftOf,
  type exportMatrix,
  type getMatrix,
  type getMatrixChoices,
  type ParamsOf,
} from '@taintdeck/contract';
import { nodeGroupsOf, type ClusterState, type Workload } from '@taintdeck/scheduling';
import type { Actor } from '../../access/actor';
import { Fleet, type VisibleCluster } from '../../clusters/fleet';
import type { Download } from '../../transport/call';
import { PodCensus } from '../pod-census';
import { knowsPods, unknownPartsOf } from '../unknown-parts';
import { workloadPage } from '../workload-page';
import { columnsOf } from './columns';
import { matrixFile } from './matrix-file';
import { matrixRows } from './matrix-rows';
import { TroubledWorkloads } from './troubled-workloads';

type MatrixFilter = ParamsOf<typeof exportMatrix>;

/** A cluster can have thousands of groups, as when an autoscaler stamps each node with a time. Pages then shrink. */
const mostCells = 20_000;

/** Workloads by node groups. Only the page that is asked for is judged. */
@Injectable()
export class Matrix {
  constructor(
    private readonly fleet: Fleet,
    private readonly troubled: TroubledWorkloads,
  ) {}

  async page(actor: Actor, params: ParamsOf<typeof getMatrix>): Promise<DraftOf<typeof getMatrix>> {
    const cluster = await this.fleet.cluster(actor, params.cluster, params.at);
    const state = await this.fleet.state(cluster, params.at);
    const census = new PodCensus(state);
    const columns = columnsOf(census.groups, params);
    const workloads = this.matching(cluster, state, census, params);
    const limit = Math.min(params.limit, Math.ceil(mostCells / columns.length));
    const page = workloadPage(workloads, { cursor: params.cursor, limit }, params.firstRow);
    return {
      items: matrixRows(state, census, page.items, columns),
      nextCursor: page.nextCursor,
      total: workloads.length,
      groups: columns.map(groupView),
      unknown: unknownPartsOf(cluster, state, params.at),
    };
  }

  async file(actor: Actor, params: MatrixFilter): Promise<Download> {
    const cluster = await this.fleet.cluster(actor, params.cluster, params.at);
    const state = await this.fleet.state(cluster, params.at);
    const census = new PodCensus(state);
    const workloads = this.matching(cluster, state, census, params);
    return matrixFile(cluster.name, state, workloads, columnsOf(census.groups, params));
  }

  async choices(
    actor: Actor,
    params: ParamsOf<typeof getMatrixChoices>,
  ): Promise<DraftOf<typeof getMatrixChoices>> {
    const state = await this.fleet.state(
      await this.fleet.cluster(actor, params.cluster, params.at),
      params.at,
    );
    const groups = nodeGroupsOf(state);
    const distinct = (values: readonly string[]): string[] => [...new Set(values)].sort();
    return {
      namespaces: distinct(state.workloads.map(({ namespace }) => namespace)),
      kinds: distinct(state.workloads.map(({ kind }) => kind)),
      pools: distinct(groups.flatMap(({ pool }) => pool ?? [])),
      taintKeys: distinct(groups.flatMap(({ taints }) => taints.map(({ key }) => key))),
    };
  }

  private matching(
    cluster: VisibleCluster,
    state: ClusterState,
    census: PodCensus,
    { namespace, kind, search, problems }: MatrixFilter,
  ): readonly Workload[] {
    const part = search?.trim().toLowerCase();
    if (namespace === undefined && kind === undefined && !part && !problems) return state.workloads;
    const troubled = problems && knowsPods(state) ? this.troubled.in(cluster, state, census) : undefined;
    return state.workloads.filter(
      (workload) =>
        (namespace === undefined || workload.namespace === namespace) &&
        (kind === undefined || workload.kind === kind) &&
        (!part || `${workload.namespace}/${workload.name}`.toLowerCase().includes(part)) &&
        (!problems || troubled?.has(workload.uid) === true || census.fitsNowhere(workload)),
    );
  }
}
