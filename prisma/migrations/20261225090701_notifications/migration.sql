-- CreateTable
CREATE TABLE "notification_channels" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "secret" TEXT,
    "previous_secret" TEXT,
    "previous_secret_until" TIMESTAMPTZ(3),
    "events" TEXT[],
    "clusters" TEXT[],
    "keys" TEXT[],
    "min_severity" TEXT NOT NULL,
    "language" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "listening_since" TIMESTAMPTZ(3) NOT NULL,
    "suspended" BOOLEAN NOT NULL DEFAULT false,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "last_error" JSONB,
    "last_delivered_at" TIMESTAMPTZ(3),
    "next_attempt_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "claim" TEXT,
    "claimed_until" TIMESTAMPTZ(3),

    CONSTRAINT "notification_channels_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "notification_cursors" (
    "cluster_id" TEXT NOT NULL,
    "sequence" BIGINT NOT NULL DEFAULT 0,
    "unreachable_since" TIMESTAMPTZ(3),
    "outage_announced" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "notification_cursors_pkey" PRIMARY KEY ("cluster_id")
);

-- CreateTable
CREATE TABLE "notification_marks" (
    "source" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3),

    CONSTRAINT "notification_marks_pkey" PRIMARY KEY ("source","key")
);

-- CreateTable
CREATE TABLE "gathered_notices" (
    "id" BIGSERIAL NOT NULL,
    "channel_id" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "content" JSONB NOT NULL,
    "gathered_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "gathered_notices_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "notification_deliveries" (
    "id" TEXT NOT NULL,
    "position" BIGSERIAL NOT NULL,
    "channel_id" TEXT NOT NULL,
    "message" JSONB NOT NULL,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "http_status" INTEGER,
    "error" JSONB,
    "not_before" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "last_attempt_at" TIMESTAMPTZ(3),

    CONSTRAINT "notification_deliveries_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "notification_channels_name_key" ON "notification_channels"("name");

-- CreateIndex
CREATE INDEX "notification_marks_expires_at_idx" ON "notification_marks"("expires_at");

-- CreateIndex
CREATE INDEX "gathered_notices_channel_id_type_idx" ON "gathered_notices"("channel_id", "type");

-- CreateIndex
CREATE UNIQUE INDEX "notification_deliveries_position_key" ON "notification_deliveries"("position");

-- CreateIndex
CREATE INDEX "notification_deliveries_channel_id_status_position_idx" ON "notification_deliveries"("channel_id", "status", "position");

-- CreateIndex
CREATE INDEX "notification_deliveries_status_created_at_idx" ON "notification_deliveries"("status", "created_at");

-- AddForeignKey
ALTER TABLE "gathered_notices" ADD CONSTRAINT "gathered_notices_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "notification_channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "notification_deliveries" ADD CONSTRAINT "notification_deliveries_channel_id_fkey" FOREIGN KEY ("channel_id") REFERENCES "notification_channels"("id") ON DELETE CASCADE ON UPDATE CASCADE;
