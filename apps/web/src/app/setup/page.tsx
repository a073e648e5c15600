export { SetupPage as default } from '../../session/setup-page';
