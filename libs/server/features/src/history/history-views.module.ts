import { Module } from '@nestjs/common';
import { AccessModule } from '@taintdeck/access';
import { FleetModule } from '@taintdeck/fleet';
import { PlatformModule } from '@taintdeck/platform';
import { ChangeExport } from './changes/change-export';
import { ChangeHistory } from './changes/change-history';
import { Comparisons } from './comparison/comparisons';
import { RecordGaps } from './gaps/record-gaps';
import { NodePeriods } from './timeline/node-periods';
import { Timelines } from './timeline/timelines';

@Module({
  imports: [AccessModule, FleetModule, PlatformModule],
  providers: [ChangeExport, ChangeHistory, Comparisons, NodePeriods, RecordGaps, Timelines],
  exports: [RecordGaps],
})
export class HistoryViewsModule {}
