-- Someone waits while a preview is saved, and Postgres' default compression is most of that time.
DO $$
BEGIN
  EXECUTE 'ALTER TABLE plan_parts ALTER COLUMN preview SET COMPRESSION lz4';
EXCEPTION
  -- A build without lz4, or a version before 14.
  WHEN feature_not_supported OR syntax_error THEN NULL;
END $$;
