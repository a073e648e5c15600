export { AccessPage as default } from '../../access/access-page';
