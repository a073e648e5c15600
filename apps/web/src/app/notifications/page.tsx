export { NotificationsPage as default } from '../../notifications/notifications-page';
