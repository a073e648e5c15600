-- CreateTable
CREATE TABLE "history_horizons" (
    "cluster_id" TEXT NOT NULL,
    "kept_since" TIMESTAMPTZ(3) NOT NULL,
    "sequence" BIGINT NOT NULL DEFAULT 0,
    "hash" TEXT NOT NULL DEFAULT '',

    CONSTRAINT "history_horizons_pkey" PRIMARY KEY ("cluster_id")
);

-- CreateTable
CREATE TABLE "audit_webhooks" (
    "cluster_id" TEXT NOT NULL,
    "token_hash" TEXT,
    "previous_token_hash" TEXT,
    "previous_expires_at" TIMESTAMPTZ(3),
    "issued_at" TIMESTAMPTZ(3) NOT NULL,
    "issued_by" TEXT NOT NULL,
    "last_event_at" TIMESTAMPTZ(3),
    "matched_sequence" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "audit_webhooks_pkey" PRIMARY KEY ("cluster_id")
);

-- CreateTable
CREATE TABLE "audited_writes" (
    "id" BIGSERIAL NOT NULL,
    "cluster_id" TEXT NOT NULL,
    "uid" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "audit_id" TEXT NOT NULL,
    "request" JSONB NOT NULL,
    "fresh" BOOLEAN NOT NULL DEFAULT true,
    "stored_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "audited_writes_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "audited_writes_cluster_id_fresh_idx" ON "audited_writes"("cluster_id", "fresh");

-- CreateIndex
CREATE INDEX "audited_writes_stored_at_idx" ON "audited_writes"("stored_at");

-- CreateIndex
CREATE UNIQUE INDEX "audited_writes_cluster_id_uid_outcome_audit_id_key" ON "audited_writes"("cluster_id", "uid", "outcome", "audit_id");

-- Change records are append-only. Retention may delete those behind their cluster's horizon.
CREATE FUNCTION "keep_changes"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF TG_OP = 'DELETE' THEN
    IF OLD."sequence" <= (SELECT "sequence" FROM "history_horizons" WHERE "cluster_id" = OLD."cluster_id") THEN
      RETURN OLD;
    END IF;
  END IF;
  RAISE EXCEPTION 'Change records are append-only: % is refused', TG_OP;
END
$$;

CREATE TRIGGER "changes_append_only" BEFORE UPDATE OR DELETE ON "changes" FOR EACH ROW EXECUTE FUNCTION "keep_changes"();
CREATE TRIGGER "changes_never_truncated" BEFORE TRUNCATE ON "changes" FOR EACH STATEMENT EXECUTE FUNCTION "keep_changes"();
