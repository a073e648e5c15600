-- Lists read a plan's summary alone. Postgres refuses some \u escapes of JSON, and none matters here.
UPDATE "plan_parts" SET "summary" = "summary" || '{"blocked": true}'
WHERE "plan_id" IN (SELECT "id" FROM "plans" WHERE "status" IN ('planned', 'awaiting_approval'))
  AND json_array_length(replace("preview", '\u', '\n')::json -> 'blockers') > 0;
