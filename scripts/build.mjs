// Lets `npm start` and `npm test` work in a fresh clone: installs what is missing, then has Nx build what is stale.
// Name a step to stop short: `generate` or `server`.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onThisCheckout, root, runTool } from './quiet-tools.mjs';

process.chdir(root);

const tasksOf = {
  generate: ['--targets=generate'],
  server: ['--targets=build', '--projects=@taintdeck/api,@taintdeck/cli'],
  all: ['--targets=build'],
};

function hasLockedPackages() {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  return Object.entries(packages).every(([path, { version, optional, link }]) => {
    if (!path.includes('node_modules/') || optional) return true;
    const manifest = join(path, 'package.json');
    return existsSync(manifest) && (link || JSON.parse(readFileSync(manifest, 'utf8')).version === version);
  });
}

if (!hasLockedPackages()) {
  console.error('Installing dependencies…');
  const flags = ['--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  runTool('npm', ['install', '--no-save', ...flags, ...onThisCheckout]);
}

// Nx's own plugins need no processes of their own, which take a third of the time when nothing is stale.
process.env.NX_ISOLATE_PLUGINS = 'false';
console.error('Building…');
runTool('nx', ['run-many', ...tasksOf[process.argv[2] ?? 'all'], '--output-style=static-failures-only']);
