-- AlterTable
ALTER TABLE "plans" ADD COLUMN     "writers" TEXT[];

-- A refreshed edit names the plan that it was made from, whose author wrote the request too.
WITH RECURSIVE lineage AS (
  SELECT id, source_plan_id AS earlier FROM plans WHERE origin = 'edit' AND source_plan_id IS NOT NULL
  UNION SELECT l.id, p.source_plan_id FROM lineage l JOIN plans p ON p.id = l.earlier
)
UPDATE plans SET writers = found.writers
FROM (
  SELECT l.id, array_agg(DISTINCT p.author ->> 'principalId') AS writers
  FROM lineage l JOIN plans p ON p.id = l.earlier GROUP BY l.id
) found
WHERE plans.id = found.id;
