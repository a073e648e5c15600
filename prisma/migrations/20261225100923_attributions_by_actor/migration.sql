-- Finds what audit events attribute to a name, apart from what a Taintdeck user of that name did.
CREATE INDEX "changes_attributions" ON "changes" ("actor_name", "at") WHERE "type" = 'attribution';
