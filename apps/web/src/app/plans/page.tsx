export { PlansPage as default } from '../../plans/list/plans-page';
