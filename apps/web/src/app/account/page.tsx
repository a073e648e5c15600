export { AccountPage as default } from '../../access/account/account-page';
