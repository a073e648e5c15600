export { AccessPage as default } from '../../access/page/access-page';
