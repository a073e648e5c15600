export { HelpPage as default } from '../../help/help-page';
