import { Module } from '@nestjs/common';
import { ChangeExport } from './change-export';
import { ChangeHistory } from './change-history';
import { Comparisons } from './comparison/comparisons';
import { HistoryHandlers } from './history.handlers';
import { NodePeriods } from './timeline/node-periods';
import { Timelines } from './timeline/timelines';

@Module({
  controllers: [HistoryHandlers],
  providers: [HistoryHandlers, ChangeHistory, ChangeExport, Timelines, NodePeriods, Comparisons],
})
export class HistoryModule {}
