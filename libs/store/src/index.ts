export { BackupError } from './backup/backup-file';
export type { RestoreSummary } from './backup/restore-backup';
export type { BackupSummary } from './backup/write-backup';
export { Database, type DatabaseLocation, type Transaction } from './database';
export {
  causeOfFailure,
  isDatabaseOutage,
  isRefusedValue,
  isUniqueViolation,
} from './faults/database-faults';
export { Prisma } from './generated/client';
export type * as rows from './generated/client';
export { isStorable, storableJson } from './storable';
export { StoreError } from './faults/store-error';
