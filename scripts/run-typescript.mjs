// Runs a script that imports the libraries' TypeScript sources: node scripts/run-typescript.mjs FILE [ARGUMENT...]
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const [entry] = process.argv.splice(2, 1);
// Three folders deep, like the lab's own source, which finds dist/ from where it lies.
const outfile = `node_modules/.cache/taintdeck/${basename(entry, '.ts')}.mjs`;

await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  external: ['playwright-core', 'pg', 'yaml'],
  logLevel: 'warning',
});
await import(pathToFileURL(outfile).href);
