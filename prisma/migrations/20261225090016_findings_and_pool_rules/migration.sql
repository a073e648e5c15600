-- CreateTable
CREATE TABLE "findings" (
    "id" TEXT NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "rule" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "subject_kind" TEXT NOT NULL,
    "namespace" TEXT,
    "name" TEXT NOT NULL,
    "keys" TEXT[],
    "pool_rule" TEXT,
    "reason" JSONB NOT NULL,
    "details" JSONB NOT NULL,
    "digest" TEXT NOT NULL,
    "first_seen_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "initial" BOOLEAN NOT NULL DEFAULT false,
    "muted_until" TIMESTAMPTZ(3),
    "muted_by" TEXT,
    "mute_reason" TEXT,
    "cleared" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "findings_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "judgements" (
    "cluster_id" TEXT NOT NULL,
    "basis" TEXT NOT NULL,

    CONSTRAINT "judgements_pkey" PRIMARY KEY ("cluster_id")
);

-- CreateTable
CREATE TABLE "pool_rules" (
    "name" TEXT NOT NULL,
    "description" TEXT,
    "clusters" TEXT[],
    "cluster_selector" TEXT,
    "selector" TEXT,
    "carry" TEXT,
    "never" TEXT,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "updated_by" TEXT NOT NULL,

    CONSTRAINT "pool_rules_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE INDEX "findings_cluster_id_name_idx" ON "findings"("cluster_id", "name");

-- CreateIndex
CREATE INDEX "findings_first_seen_at_idx" ON "findings"("first_seen_at");
