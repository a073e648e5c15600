export { type ClusterSummary } from './store/plan-model';
export { Planner } from './planner';
export { PlansModule } from './plans.module';
export { impactDuration } from './preview/assess-in-slices';
export { summaryOfStored } from './store/released-rows';
export { lateExpiries, type LateExpiry } from './store/late-expiries';
export { readSteps } from './store/plan-rows';
export { closingSteps, type ClosingStep } from './store/closing-steps';
