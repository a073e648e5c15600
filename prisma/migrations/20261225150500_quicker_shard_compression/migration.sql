-- These rows are rewritten all the time, and Postgres' default compression is most of what that costs.
DO $$
BEGIN
  EXECUTE 'ALTER TABLE state_shards ALTER COLUMN records SET COMPRESSION lz4';
EXCEPTION
  -- A build without lz4, or a version before 14.
  WHEN feature_not_supported OR syntax_error THEN NULL;
END $$;
