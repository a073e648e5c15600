export { PlanPage as default } from '../../plans/review/plan-page';
