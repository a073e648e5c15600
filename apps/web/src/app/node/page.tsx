export { NodePage as default } from '../../node/node-page';
