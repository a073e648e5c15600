// Installs and builds whatever is missing or stale. Name steps to stop short: `generate`, `server`, `web`.
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { root, runTool } from './quiet-tools.mjs';

process.chdir(root);

const notSource =
  /^(node_modules|\.next|out|generated|fixtures|next-env\.d\.ts)$|\.test(-kit)?\.ts$|\.tsbuildinfo$/;
const stamps = 'node_modules/.cache/taintdeck';

function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => !notSource.test(name));
  return names.sort().flatMap((name) => filesIn(join(path, name)));
}

async function whenStale({ name, saying, inputs, output }, build) {
  const hash = createHash('sha256');
  for (const file of ['package-lock.json', ...inputs].flatMap(filesIn))
    hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  const stamp = join(stamps, name);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  console.error(`${saying}…`);
  rmSync(stamp, { force: true });
  await build();
  mkdirSync(stamps, { recursive: true });
  writeFileSync(stamp, digest);
}

function hasLockedPackages() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  return Object.entries(packages).every(([path, { version, optional, link }]) => {
    if (!path.includes('node_modules/') || optional) return true;
    const manifest = join(path, 'package.json');
    return existsSync(manifest) && (link || JSON.parse(readFileSync(manifest, 'utf8')).version === version);
  });
}

const wanted = process.argv.length > 2 ? process.argv.slice(2) : ['server', 'web'];

if (!hasLockedPackages()) {
  console.error('Installing dependencies…');
  // A parent `npm install --global` or `npm pack --dry-run` passes its flags down in the environment.
  const flags = [
    '--ignore-scripts',
    '--include=dev',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    '--global=false',
    '--dry-run=false',
  ];
  runTool('npm', ['ci', ...flags], { quiet: true });
}

await whenStale(
  {
    name: 'prisma',
    saying: 'Generating the database client',
    inputs: ['prisma/schema'],
    output: 'libs/store/src/generated',
  },
  // Generating does not use the native schema engine, but downloads it unless this names some file.
  () =>
    runTool('prisma', ['generate', '--schema', 'prisma/schema'], {
      quiet: true,
      env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
    }),
);

if (wanted.includes('server')) {
  const inputs = ['apps/api', 'apps/cli', 'libs', 'prisma', 'package.json', 'scripts/bundle-server.mjs'];
  await whenStale(
    { name: 'server', saying: 'Building the server', inputs, output: 'dist/taintdeck.mjs' },
    () => import('./bundle-server.mjs'),
  );
}

if (wanted.includes('web')) {
  const inputs = ['apps/web', 'libs/contract', 'libs/scheduling', 'scripts/bundle-explorers.mjs'];
  await whenStale({ name: 'web', saying: 'Building the web app', inputs, output: 'dist/web' }, async () => {
    runTool('next', ['build'], { cwd: 'apps/web', quiet: true });
    rmSync('dist/web', { recursive: true, force: true });
    cpSync('apps/web/out', 'dist/web', { recursive: true });
    await import('./bundle-explorers.mjs');
  });
}
