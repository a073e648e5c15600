export { DedicatePage as default } from '../../../rules/dedicate-page';
