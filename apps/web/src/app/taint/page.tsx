export { TaintPage as default } from '../../taint/taint-page';
