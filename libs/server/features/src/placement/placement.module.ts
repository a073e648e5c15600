import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { HistoryViewsModule } from '../history/history-views.module';
import { Explanations } from './explanations';
import { Matrix } from './matrix/matrix';
import { NodeViews } from './node/node-views';
import { PlacementStates } from './common/placement-states';
import { TaintKeys } from './taint/taint-keys';
import { Tolerators } from './taint/tolerators';
import { ClosingChanges } from './workload/closing-changes';
import { Comparisons } from './workload/comparisons';
import { WorkloadViews } from './workload/workload-views';

@Module({
  imports: [AccessModule, FleetModule, HistoryViewsModule, PlatformModule],
  providers: [
    ClosingChanges,
    Comparisons,
    Explanations,
    Matrix,
    NodeViews,
    PlacementStates,
    TaintKeys,
    Tolerators,
    WorkloadViews,
  ],
})
export class PlacementModule {}
