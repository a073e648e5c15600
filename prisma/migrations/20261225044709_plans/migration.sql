-- CreateTable
CREATE TABLE "plans" (
    "id" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "source_plan_id" TEXT,
    "source_change_id" TEXT,
    "input" JSONB,
    "method" JSONB NOT NULL,
    "author" JSONB NOT NULL,
    "applied_by" JSONB,
    "approval" JSONB,
    "approval_reasons" JSONB NOT NULL,
    "outcome" JSONB,
    "wave" INTEGER NOT NULL DEFAULT 0,
    "wave_count" INTEGER NOT NULL,
    "next_wave_at" TIMESTAMPTZ(3),
    "expires_at" TIMESTAMPTZ(3),
    "expiry_status" TEXT,
    "expiry_plan_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "applied_at" TIMESTAMPTZ(3),
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "plans_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "plan_parts" (
    "plan_id" TEXT NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "cluster_name" TEXT NOT NULL,
    "keys" TEXT[],
    "summary" JSONB NOT NULL,
    "preview" TEXT NOT NULL,
    "choices" JSONB NOT NULL,
    "growth" JSONB,
    "drain" JSONB,
    "active" BOOLEAN NOT NULL DEFAULT false,
    "judged_at" TIMESTAMPTZ(3),

    CONSTRAINT "plan_parts_pkey" PRIMARY KEY ("plan_id","cluster_id")
);

-- CreateTable
CREATE TABLE "plan_steps" (
    "plan_id" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "wave" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "namespace" TEXT,
    "name" TEXT NOT NULL,
    "uid" TEXT NOT NULL,
    "pool" TEXT,
    "labels" JSONB NOT NULL,
    "intent" JSONB NOT NULL,
    "planned" JSONB NOT NULL,
    "written" JSONB,
    "status" TEXT NOT NULL,
    "reason" JSONB,
    "finished_at" TIMESTAMPTZ(3),

    CONSTRAINT "plan_steps_pkey" PRIMARY KEY ("plan_id","position")
);

-- CreateTable
CREATE TABLE "approval_rules" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "clusters" TEXT[],
    "effects" TEXT[],
    "nodes_over" INTEGER,
    "evictions_over" INTEGER,

    CONSTRAINT "approval_rules_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "plans_created_at_id_idx" ON "plans"("created_at", "id");

-- CreateIndex
CREATE INDEX "plans_status_updated_at_idx" ON "plans"("status", "updated_at");

-- CreateIndex
CREATE INDEX "plans_expiry_status_expires_at_idx" ON "plans"("expiry_status", "expires_at");

-- CreateIndex
CREATE INDEX "plans_source_plan_id_idx" ON "plans"("source_plan_id");

-- CreateIndex
CREATE INDEX "plan_parts_cluster_id_idx" ON "plan_parts"("cluster_id");

-- CreateIndex
CREATE INDEX "plan_parts_active_idx" ON "plan_parts"("active");

-- AddForeignKey
ALTER TABLE "plan_parts" ADD CONSTRAINT "plan_parts_plan_id_fkey" FOREIGN KEY ("plan_id") REFERENCES "plans"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "plan_steps" ADD CONSTRAINT "plan_steps_plan_id_fkey" FOREIGN KEY ("plan_id") REFERENCES "plans"("id") ON DELETE CASCADE ON UPDATE CASCADE;
