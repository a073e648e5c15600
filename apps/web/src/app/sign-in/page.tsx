export { SignInPage as default } from '../../session/sign-in-page';
