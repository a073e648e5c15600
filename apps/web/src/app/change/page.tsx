export { ChangePage as default } from '../../history/change-page';
