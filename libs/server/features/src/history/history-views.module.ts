import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { ChangeExport } from './change-export';
import { ChangeHistory } from './change-history';
import { Comparisons } from './comparison/comparisons';
import { NodePeriods } from './timeline/node-periods';
import { Timelines } from './timeline/timelines';

@Module({
  imports: [AccessModule, FleetModule, PlatformModule],
  providers: [ChangeExport, ChangeHistory, Comparisons, NodePeriods, Timelines],
})
export class HistoryViewsModule {}
