-- AlterTable
ALTER TABLE "plan_steps" ADD COLUMN     "maintenance" JSONB,
ADD COLUMN     "phase" TEXT;

-- AlterTable
ALTER TABLE "plans" ADD COLUMN     "run" JSONB,
ADD COLUMN     "start_at" TIMESTAMPTZ(3);

CREATE UNIQUE INDEX "plan_steps_held_node" ON "plan_steps" ("cluster_id", "uid")
  WHERE "phase" IN ('emptying', 'out', 'returning');
