import { Module } from '@nestjs/common';
import { Explanations } from './explanations';
import { Matrix } from './matrix/matrix';
import { TroubledWorkloads } from './matrix/troubled-workloads';
import { NodeViews } from './node/node-views';
import { PlacementStates } from './placement-states';
import { PlacementHandlers } from './placement.handlers';
import { TaintKeys } from './taint/taint-keys';
import { TaintHandlers } from './taint/taint.handlers';
import { Tolerators } from './taint/tolerators';
import { ClosingChanges } from './workload/closing-changes';
import { Comparisons } from './workload/comparisons';
import { WorkloadViews } from './workload/workload-views';
import { WorkloadHandlers } from './workload/workload.handlers';

const handlers = [PlacementHandlers, WorkloadHandlers, TaintHandlers];

@Module({
  controllers: handlers,
  providers: [
    ...handlers,
    ClosingChanges,
    Comparisons,
    Explanations,
    Matrix,
    NodeViews,
    PlacementStates,
    TaintKeys,
    Tolerators,
    TroubledWorkloads,
    WorkloadViews,
  ],
})
export class PlacementModule {}
