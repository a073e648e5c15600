export { InvitePage as default } from '../../session/invite-page';
