// `check` fails when prisma/schema and the migrations differ; `new NAME` writes that difference as a migration.
// Prisma's WebAssembly engine does the diff offline. It does not see triggers, checks or partial indexes.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { root } from './quiet-tools.mjs';

process.chdir(root);

function loadEngine() {
  const code = readFileSync('node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm');
  const { Instance, Module } = globalThis.WebAssembly;
  const { exports } = new Instance(new Module(code), { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(exports);
  exports.__wbindgen_start?.();
  return bindings.SchemaEngine;
}

async function missingSql() {
  const database = await PGlite.create();
  for (const name of readdirSync('prisma/migrations')
    .filter((entry) => /^\d/.test(entry))
    .sort()) {
    await database.exec(readFileSync(join('prisma/migrations', name, 'migration.sql'), 'utf8'));
  }
  const files = readdirSync('prisma/schema').map((path) => ({
    path,
    content: readFileSync(join('prisma/schema', path), 'utf8'),
  }));
  const engine = await loadEngine().new(
    { datamodels: files.map(({ path, content }) => [path, content]) },
    () => undefined,
    bindMigrationAwareSqlAdapterFactory(new PrismaPGlite(database)),
  );
  const { exitCode, stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: root },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : stdout;
}

const [verb, name = ''] = process.argv.slice(2);
if (verb !== 'check' && !(verb === 'new' && /^[a-z0-9_]+$/.test(name))) {
  console.error('Usage: npm run migrations:check, or npm run migrations:new -- snake_case_name');
  process.exit(2);
}

const sql = await missingSql();
if (verb === 'new') {
  const directory = join(
    'prisma/migrations',
    `${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}_${name}`,
  );
  mkdirSync(directory);
  writeFileSync(join(directory, 'migration.sql'), sql ?? '');
  console.log(`Wrote ${directory}/migration.sql`);
} else if (sql === null) {
  console.log('The migrations match the schema.');
} else {
  console.error(`The migrations lack this; run npm run migrations:new -- NAME\n\n${sql}`);
}
process.exit(verb === 'check' && sql !== null ? 1 : 0);
