-- CreateTable
CREATE TABLE "clusters" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "active_name" TEXT,
    "source" TEXT NOT NULL,
    "server" TEXT,
    "labels" JSONB NOT NULL DEFAULT '{}',
    "pool_label" TEXT,
    "comparison_operators" BOOLEAN NOT NULL DEFAULT false,
    "credentials" TEXT,
    "fingerprint" TEXT,
    "foreign_fingerprint" TEXT,
    "connection_version" INTEGER NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removed_at" TIMESTAMPTZ(3),

    CONSTRAINT "clusters_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "cluster_leases" (
    "cluster_id" TEXT NOT NULL,
    "holder" TEXT,
    "fence" INTEGER NOT NULL DEFAULT 0,
    "expires_at" TIMESTAMPTZ(3),
    "sequence" BIGINT NOT NULL DEFAULT 0,
    "head_hash" TEXT NOT NULL DEFAULT '',
    "revision" BIGINT NOT NULL DEFAULT 0,
    "node_revision" BIGINT NOT NULL DEFAULT 0,
    "last_batch" TEXT,
    "health" JSONB,
    "observed_at" TIMESTAMPTZ(3),
    "baseline_at" TIMESTAMPTZ(3),
    "workloads_known" BOOLEAN NOT NULL DEFAULT false,
    "refresh_wanted" INTEGER NOT NULL DEFAULT 0,
    "refresh_answered" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "cluster_leases_pkey" PRIMARY KEY ("cluster_id")
);

-- CreateTable
CREATE TABLE "replicas" (
    "id" TEXT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "replicas_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "state_shards" (
    "cluster_id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "shard" TEXT NOT NULL,
    "records" TEXT NOT NULL,
    "revision" BIGINT NOT NULL,

    CONSTRAINT "state_shards_pkey" PRIMARY KEY ("cluster_id","kind","shard")
);

-- CreateTable
CREATE TABLE "write_intents" (
    "id" TEXT NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "intent" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "write_intents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "object_versions" (
    "id" BIGSERIAL NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "category" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "data" JSONB NOT NULL,
    "valid_from" TIMESTAMPTZ(3) NOT NULL,
    "valid_to" TIMESTAMPTZ(3),

    CONSTRAINT "object_versions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "changes" (
    "id" TEXT NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "sequence" BIGINT NOT NULL,
    "type" TEXT NOT NULL,
    "subject_kind" TEXT NOT NULL,
    "namespace" TEXT,
    "name" TEXT NOT NULL,
    "uid" TEXT,
    "resource_version" TEXT,
    "pool" TEXT,
    "before" JSONB,
    "after" JSONB,
    "keys" TEXT[],
    "effects" TEXT[],
    "earliest_at" TIMESTAMPTZ(3),
    "at" TIMESTAMPTZ(3) NOT NULL,
    "actor_type" TEXT NOT NULL,
    "actor_id" TEXT,
    "actor_name" TEXT,
    "field_manager" TEXT,
    "plan_id" TEXT,
    "reason" TEXT,
    "approver" TEXT,
    "details" JSONB,
    "refers_to" TEXT,
    "hash" TEXT NOT NULL,

    CONSTRAINT "changes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "signals" (
    "topic" TEXT NOT NULL,
    "revision" BIGINT NOT NULL,

    CONSTRAINT "signals_pkey" PRIMARY KEY ("topic")
);

-- CreateIndex
CREATE UNIQUE INDEX "clusters_active_name_key" ON "clusters"("active_name");

-- CreateIndex
CREATE INDEX "state_shards_cluster_id_revision_idx" ON "state_shards"("cluster_id", "revision");

-- CreateIndex
CREATE INDEX "write_intents_cluster_id_idx" ON "write_intents"("cluster_id");

-- CreateIndex
CREATE INDEX "object_versions_cluster_id_subject_valid_from_idx" ON "object_versions"("cluster_id", "subject", "valid_from");

-- CreateIndex
CREATE INDEX "changes_at_sequence_cluster_id_idx" ON "changes"("at", "sequence", "cluster_id");

-- CreateIndex
CREATE INDEX "changes_cluster_id_at_sequence_idx" ON "changes"("cluster_id", "at", "sequence");

-- CreateIndex
CREATE INDEX "changes_name_at_sequence_idx" ON "changes"("name", "at", "sequence");

-- CreateIndex
CREATE INDEX "changes_plan_id_idx" ON "changes"("plan_id");

-- CreateIndex
CREATE INDEX "changes_refers_to_idx" ON "changes"("refers_to");

-- CreateIndex
CREATE UNIQUE INDEX "changes_cluster_id_sequence_key" ON "changes"("cluster_id", "sequence");

-- CreateIndex
CREATE UNIQUE INDEX "changes_cluster_id_uid_resource_version_type_key" ON "changes"("cluster_id", "uid", "resource_version", "type");

-- AddForeignKey
ALTER TABLE "cluster_leases" ADD CONSTRAINT "cluster_leases_cluster_id_fkey" FOREIGN KEY ("cluster_id") REFERENCES "clusters"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "changes" ADD CONSTRAINT "changes_cluster_id_fkey" FOREIGN KEY ("cluster_id") REFERENCES "clusters"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- An object has one present version.
CREATE UNIQUE INDEX "object_versions_open" ON "object_versions" ("cluster_id", "category", "subject") WHERE "valid_to" IS NULL;

-- Finds the versions that held at an instant without reading those before it.
CREATE INDEX "object_versions_closed" ON "object_versions" USING gist (tstzrange("valid_from", "valid_to")) WHERE "valid_to" IS NOT NULL;
