import { Module } from '@nestjs/common';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { Explanations } from './explanations';
import { Matrix } from './matrix/matrix';
import { TroubledWorkloads } from './matrix/troubled-workloads';
import { NodeViews } from './node/node-views';
import { PlacementStates } from './common/placement-states';
import { PlacementHandlers } from './placement.handlers';
import { TaintKeys } from './taint/taint-keys';
import { TaintHandlers } from './taint/taint.handlers';
import { Tolerators } from './taint/tolerators';
import { ClosingChanges } from './workload/closing-changes';
import { Comparisons } from './workload/comparisons';
import { WorkloadViews } from './workload/workload-views';
import { WorkloadHandlers } from './workload/workload.handlers';

@Module({
  imports: [FleetModule, PlatformModule],
  providers: [
    ClosingChanges,
    Comparisons,
    Explanations,
    Matrix,
    NodeViews,
    PlacementHandlers,
    PlacementStates,
    TaintHandlers,
    TaintKeys,
    Tolerators,
    TroubledWorkloads,
    WorkloadHandlers,
    WorkloadViews,
  ],
})
export class PlacementModule {}
