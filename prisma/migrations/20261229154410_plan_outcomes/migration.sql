-- AlterTable
ALTER TABLE "approval_rules" ADD COLUMN     "outages_over" INTEGER,
ADD COLUMN     "pending_over" INTEGER;

-- AlterTable
ALTER TABLE "plan_parts" ADD COLUMN     "aftermath" JSONB,
ADD COLUMN     "watched_since" TIMESTAMPTZ(3);

-- CreateIndex
CREATE INDEX "plan_parts_watched_since_idx" ON "plan_parts"("watched_since");
