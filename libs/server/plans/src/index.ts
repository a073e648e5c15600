export { Observations, type Observation } from './observing/observations';
export { type PartSummary } from './store/plan-model';
export { Planner } from './planner';
export { PlansModule } from './plans.module';
export { impactDuration } from './preview/impact-duration';
export { summaryOfStored } from './store/released-rows';
