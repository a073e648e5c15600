import { Injectable } from '@nestjs/common';
import { AccessLog } from '@taintdeck/access';
import {
  exportMatrix,
  getMatrix,
  getMatrixChoices,
  getMatrixNow,
  groupView,
  type Page,
  type ParamsOf,
} from '@taintdeck/contract';
import { Handles, inSlices, type Call, type Download, type Reply } from '@taintdeck/platform';
import {
  distinctNames,
  matrixGroupsOf,
  runsNowhere,
  unseenAutoscaler,
  type Workload,
} from '@taintdeck/scheduling';
import { RecordGaps } from '../../history/gaps/record-gaps';
import type { Column } from '../common/group-verdicts';
import { PlacementStates, type PlacementState } from '../common/placement-states';
import { PodCensus } from '../common/pod-census';
import { knowsPods, unknownPartsOf } from '../common/unknown-parts';
import { workloadPage } from '../common/workload-page';
import { closedCellSteps } from './closed-cells';
import { columnsOf } from './columns';
import { matrixFile } from './matrix-file';
import { matrixRows } from './matrix-rows';

type MatrixFilter = ParamsOf<typeof exportMatrix>;

interface MatrixPage {
  readonly census: PodCensus;
  readonly columns: readonly Column[];
  readonly workloads: readonly Workload[];
  readonly page: Page<Workload>;
}

/** A cluster can have thousands of groups, as when an autoscaler stamps each node with a time. Pages then shrink. */
const mostCells = 20_000;
const mostRowsNow = 100;

/** Workloads by node groups. Only the page that is asked for is judged. */
@Injectable()
export class Matrix {
  constructor(
    private readonly states: PlacementStates,
    private readonly gaps: RecordGaps,
    private readonly accessLog: AccessLog,
  ) {}

  @Handles(getMatrix)
  async page({ actor, params }: Call<typeof getMatrix>): Promise<Reply<typeof getMatrix>> {
    const state = await this.states.read(actor, params);
    const { cluster, whole } = state;
    const { census, columns, workloads, page } = this.pageIn(state, params);
    const unseen = params.at === undefined ? unseenAutoscaler(whole) : null;
    return {
      items: matrixRows(whole, census, page.items, columns),
      nextCursor: page.nextCursor,
      total: workloads.length,
      groups: columns.map(groupView),
      unknown: [...unknownPartsOf(cluster, whole, params.at), ...(unseen ? [unseen] : [])],
    };
  }

  /** Apart from `page`, because any pod's coming or going can change this, and it costs a pass over the nodes. */
  @Handles(getMatrixNow)
  async now({ actor, params }: Call<typeof getMatrixNow>): Promise<Reply<typeof getMatrixNow>> {
    const state = await this.states.read(actor, params);
    const { columns, page } = this.pageIn(state, { ...params, limit: Math.min(params.limit, mostRowsNow) });
    const { result: items } = await inSlices(closedCellSteps(state.whole, page.items, columns));
    return { items, nextCursor: page.nextCursor };
  }

  @Handles(exportMatrix)
  async file({ actor, params }: Call<typeof exportMatrix>): Promise<Download> {
    const state = await this.states.read(actor, params);
    const census = new PodCensus(state.whole);
    const workloads = this.matching(state, census, params);
    const { name } = state.cluster;
    const gaps = await this.gaps.at(actor, params);
    await this.accessLog.record(actor, {
      action: 'matrix.exported',
      cluster: name,
      details: { filter: params },
    });
    return matrixFile(name, state.whole, workloads, columnsOf(census.groups, params), gaps);
  }

  @Handles(getMatrixChoices)
  async choices({ actor, params }: Call<typeof getMatrixChoices>): Promise<Reply<typeof getMatrixChoices>> {
    const { visible: state, whole } = await this.states.read(actor, params);
    const groups = matrixGroupsOf(whole);
    return {
      namespaces: distinctNames(state.workloads.map(({ namespace }) => namespace)),
      kinds: distinctNames(state.workloads.map(({ kind }) => kind)),
      pools: distinctNames(groups.flatMap(({ pool }) => pool ?? [])),
      taintKeys: distinctNames(groups.flatMap(({ taints }) => taints.map(({ key }) => key))),
    };
  }

  private pageIn(state: PlacementState, params: ParamsOf<typeof getMatrix>): MatrixPage {
    const census = new PodCensus(state.whole);
    const columns = columnsOf(census.groups, params);
    const workloads = this.matching(state, census, params);
    const limit = Math.min(params.limit, Math.ceil(mostCells / columns.length));
    const page = workloadPage(workloads, { cursor: params.cursor, limit }, params.firstRow);
    return { census, columns, workloads, page };
  }

  private matching(
    { visible, whole }: PlacementState,
    census: PodCensus,
    { namespace, kind, search, problems }: MatrixFilter,
  ): readonly Workload[] {
    const part = search?.trim().toLowerCase();
    const troubled = problems && knowsPods(whole) ? census.troubledWorkloads() : undefined;
    return visible.workloads.filter(
      (workload) =>
        (namespace === undefined || workload.namespace === namespace) &&
        (kind === undefined || workload.kind === kind) &&
        (!part || `${workload.namespace}/${workload.name}`.toLowerCase().includes(part)) &&
        (!problems || troubled?.has(workload) === true || runsNowhere(whole, workload)),
    );
  }
}
