export { AddClusterPage as default } from '../../../clusters/add/add-cluster-page';
