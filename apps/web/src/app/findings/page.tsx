export { FindingsPage as default } from '../../findings/findings-page';
