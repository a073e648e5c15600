export { FeaturesModule } from './features.module';
export { HistoryViewsModule } from './history/history-views.module';
export { RecordGaps } from './history/gaps/record-gaps';
export { Metrics } from './metrics/metrics';
