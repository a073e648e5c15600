export { ConfigError } from './server/config';
export { serve } from './server/serve';
export { recoverPassword } from './access/recovery/recover-password';
export { rotateKey } from './access/recovery/rotate-key';
export { backUp, restore } from './evidence/backups';
