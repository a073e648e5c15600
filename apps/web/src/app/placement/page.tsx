export { PlacementPage as default } from '../../placement/placement-page';
