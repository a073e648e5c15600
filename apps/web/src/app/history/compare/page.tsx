export { ComparePage as default } from '../../../history/compare/compare-page';
