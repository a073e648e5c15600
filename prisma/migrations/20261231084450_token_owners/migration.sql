-- A token is now stored with its owner. The access log is never pruned, so it knows the owner of every earlier one.
CREATE TABLE "token_owners" ("id" TEXT PRIMARY KEY, "owner" TEXT NOT NULL);
WITH RECURSIVE made AS (
  SELECT details ->> 'id' AS id, actor_type, actor_id, actor_name FROM access_log WHERE action = 'token.created'
), owned AS (
  SELECT id, actor_name AS owner FROM made WHERE actor_type = 'user' OR actor_id = 'admin-token'
  UNION
  SELECT made.id, owned.owner FROM made JOIN owned ON made.actor_id = owned.id
)
INSERT INTO "token_owners" SELECT id, owner FROM owned WHERE id IS NOT NULL ON CONFLICT DO NOTHING;

ALTER TABLE "access_log" ADD COLUMN "actor_owner" TEXT;
UPDATE "access_log" SET actor_owner = t.owner FROM "token_owners" t WHERE actor_type = 'token' AND actor_id = t.id;

CREATE FUNCTION "with_owner"(person JSONB) RETURNS JSONB LANGUAGE sql STRICT AS $$
  SELECT COALESCE(
    (SELECT person || jsonb_build_object('owner', owner) FROM token_owners WHERE id = person ->> 'id'), person)
$$;
UPDATE "plans" SET
  author = with_owner(author),
  applied_by = with_owner(applied_by),
  approval = CASE WHEN approval ? 'by' THEN jsonb_set(approval, '{by}', with_owner(approval -> 'by')) ELSE approval END;

-- These columns held a name alone. The entry that was logged with each says whose it was.
CREATE TABLE "logged_actors" AS
  SELECT DISTINCT ON (1, 2)
    split_part(action, '.', 1) AS topic, COALESCE(details ->> 'finding', details ->> 'id', target) AS subject,
    jsonb_strip_nulls(jsonb_build_object('type', actor_type, 'name', actor_name, 'owner', actor_owner)) AS actor
  FROM access_log
  WHERE action IN ('token.created', 'finding.muted', 'pool-rule.created', 'pool-rule.changed', 'audit-token.issued')
  ORDER BY 1, 2, id DESC;
CREATE INDEX ON "logged_actors" (subject);
CREATE FUNCTION "logged_actor"(TEXT, TEXT, TEXT) RETURNS JSONB LANGUAGE sql STRICT AS $$
  SELECT COALESCE(
    (SELECT actor FROM logged_actors WHERE topic = $1 AND subject = $2 AND actor ->> 'name' = $3),
    jsonb_build_object('type', 'unknown', 'name', $3))
$$;
CREATE FUNCTION "cluster_name"(TEXT) RETURNS TEXT LANGUAGE sql AS $$
  SELECT COALESCE((SELECT name FROM clusters WHERE id = $1), '')
$$;
ALTER TABLE "api_tokens" ALTER COLUMN "created_by" TYPE JSONB USING logged_actor('token', id, created_by);
ALTER TABLE "findings" ALTER COLUMN "muted_by" TYPE JSONB USING logged_actor('finding', id, muted_by);
ALTER TABLE "pool_rules" ALTER COLUMN "updated_by" TYPE JSONB USING logged_actor('pool-rule', name, updated_by);
ALTER TABLE "audit_webhooks" ALTER COLUMN "issued_by" TYPE JSONB
  USING logged_actor('audit-token', cluster_name(cluster_id), issued_by);

DROP FUNCTION "with_owner", "logged_actor", "cluster_name";
DROP TABLE "token_owners", "logged_actors";
