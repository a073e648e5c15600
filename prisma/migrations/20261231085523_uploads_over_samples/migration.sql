-- An upload under a sample's name left the cluster a sample, to be deleted with the others. Each import raises `fence`.
UPDATE "clusters" SET source = 'snapshot'
WHERE source = 'sample' AND removed_at IS NULL AND id IN (SELECT cluster_id FROM "cluster_leases" WHERE fence > 1);
