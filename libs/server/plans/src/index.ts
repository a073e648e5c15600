export { Observations, type Observation } from './observations';
export { type PartSummary } from './plan-model';
export { Planner } from './planner';
export { PlansModule } from './plans.module';
export { impactDuration } from './preview/impact-duration';
export { summaryOfStored } from './released-rows';
