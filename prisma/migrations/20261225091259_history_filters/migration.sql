-- CreateIndex
CREATE INDEX "changes_type_at_sequence_idx" ON "changes"("type", "at", "sequence");

-- CreateIndex
CREATE INDEX "changes_actor_type_at_sequence_idx" ON "changes"("actor_type", "at", "sequence");

-- CreateIndex
CREATE INDEX "changes_keys_idx" ON "changes" USING GIN ("keys");

-- CreateIndex
CREATE INDEX "changes_effects_idx" ON "changes" USING GIN ("effects");

-- Each gives one filter's changes newest first.
CREATE INDEX "changes_by_pool" ON "changes" ("pool", "at", "sequence") WHERE "pool" IS NOT NULL;
CREATE INDEX "changes_by_namespace" ON "changes" ("namespace", "at", "sequence") WHERE "namespace" IS NOT NULL;
CREATE INDEX "changes_by_actor" ON "changes" ("actor_name", "at", "sequence") WHERE "actor_name" IS NOT NULL;

-- Finds the changes that may have happened before an instant, although they were seen after it.
CREATE INDEX "changes_undated" ON "changes" USING gist (tstzrange(LEAST("earliest_at", "at"), "at")) WHERE "earliest_at" IS NOT NULL;
