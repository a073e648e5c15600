-- AlterTable
ALTER TABLE "access_log" ALTER COLUMN "at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "api_tokens" ALTER COLUMN "created_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "audited_writes" ALTER COLUMN "stored_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "clusters" ALTER COLUMN "created_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "findings" ALTER COLUMN "first_seen_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "gathered_notices" ALTER COLUMN "gathered_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "notification_channels" ALTER COLUMN "next_attempt_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "notification_deliveries" ALTER COLUMN "created_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "plans" ALTER COLUMN "created_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "users" ALTER COLUMN "created_at" SET DEFAULT transaction_timestamp();

-- AlterTable
ALTER TABLE "write_intents" ALTER COLUMN "created_at" SET DEFAULT transaction_timestamp();
