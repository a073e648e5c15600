-- Leaves out attributions, which a search for a name's own changes would otherwise read and discard one by one.
DROP INDEX "changes_by_actor";
CREATE INDEX "changes_by_actor" ON "changes" ("actor_name", "at", "sequence") WHERE "actor_name" IS NOT NULL AND "type" <> 'attribution';
