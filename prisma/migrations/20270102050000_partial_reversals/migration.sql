ALTER TABLE "plans" ADD COLUMN "leaves_some" BOOLEAN NOT NULL DEFAULT false;

-- A stored reversal says what it left only in the warnings of its preview.
UPDATE "plans" SET "leaves_some" = true
WHERE "origin" IN ('revert', 'expiry', 'undo') AND "id" IN (
  SELECT "plan_id" FROM "plan_parts"
  WHERE "preview" ~ '"code":"(revert_keeps_|pod_toleration_cannot_go|edit_job_(not_suspended|started)|edit_static_pod)');
