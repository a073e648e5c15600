export { NodesPage as default } from '../../nodes/nodes-page';
