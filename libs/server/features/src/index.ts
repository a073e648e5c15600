export { FeaturesModule } from './features.module';
export { Metrics } from './metrics/metrics';
