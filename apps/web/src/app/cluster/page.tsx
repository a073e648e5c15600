export { ClusterPage as default } from '../../clusters/cluster-page';
