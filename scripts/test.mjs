// `npm test`: takes a fresh clone to a verdict. Arguments go to Jest. Nx's test targets begin them with `--built`.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { noTelemetry, root } from './quiet-tools.mjs';

process.chdir(root);
Object.assign(process.env, noTelemetry);

/** A suite needs a tool when it, or a test kit that it imports, asks the lab for that tool. */
const signsOfUse = {
  kubernetes: /\b(start|borrow)ControlPlane\(|findPrograms\('kubernetes'/,
  postgres: /\bstartPostgres\(|findPrograms\('postgres'/,
  pgbouncer: /\bstartPgBouncer\(/,
  chromium: /\blaunchBrowser\(|findPrograms\('chromium'/,
  helm: /findPrograms\('helm'/,
  promtool: /findPrograms\('promtool'/,
  shells: /findPrograms\('shells'/,
  strace: /findPrograms\('strace'/,
  faketime: /\bclockShiftedBy\(/,
  'docker-compose': /findPrograms\('docker-compose'/,
};

const jestArguments = process.argv.slice(2).filter((argument) => argument !== '--built');
if (!process.argv.includes('--built')) runOrStop('npm', 'run', '--silent', 'build');

const gaps = await findGaps();
const { passed, failed } = runJest(gaps.flatMap(({ suites }) => suites));
const notRun = new Set(gaps.flatMap(({ suites }) => suites)).size;
for (const { advice, suites } of gaps) {
  console.log(`\n${advice}\nThese suites did not run:\n${suites.map((suite) => `  ${suite}`).join('\n')}`);
}
finish(passed, failed + (process.env.CI === 'true' ? notRun : 0));

function finish(passed, failed) {
  console.log(`\n${passed} passed, ${failed} failed`);
  process.exit(failed === 0 ? 0 : 1);
}

function runOrStop(program, ...args) {
  if (spawnSync(program, args, { stdio: 'inherit' }).status === 0) return;
  console.log(`\n${program} ${args.join(' ')} failed, so no test ran.`);
  finish(0, 1);
}

/** Finds or installs each tool once, before Jest's workers could race to install it. */
async function findGaps() {
  const { findPrograms } = await import('../out/libs/lab/index.mjs');
  const sources = ['apps', 'libs', 'scripts']
    .flatMap(suitesIn)
    .map((suite) => [suite, sourceWithKits(suite)]);
  const gaps = [];
  for (const [tool, sign] of Object.entries(signsOfUse)) {
    const suites = sources.filter(([, source]) => sign.test(source)).map(([suite]) => suite);
    if (suites.length > 0)
      await findPrograms(tool).catch((error) => gaps.push({ advice: error.message, suites }));
  }
  return gaps;
}

function suitesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(node_modules|out|\..*)$/.test(entry.name) ? [] : suitesIn(path);
    return entry.name.endsWith('.test.ts') ? [path] : [];
  });
}

function sourceWithKits(file, seen = new Set()) {
  if (seen.has(file) || !existsSync(file)) return '';
  seen.add(file);
  const source = readFileSync(file, 'utf8');
  const kits = [...source.matchAll(/from '(\.[^']*\.test-kit)'/g)].map(([, kit]) =>
    join(dirname(file), `${kit}.ts`),
  );
  return source + kits.map((kit) => sourceWithKits(kit, seen)).join('');
}

function runJest(leftOut) {
  const folder = mkdtempSync(join(tmpdir(), 'taintdeck-results-'));
  const report = join(folder, 'jest.json');
  const args = ['run', '--silent', 'jest', '--', '--json', `--outputFile=${report}`, ...jestArguments];
  const env = { ...process.env, TAINTDECK_LAB_LEFT_OUT: JSON.stringify(leftOut) };
  const { status } = spawnSync('npm', args, { stdio: 'inherit', env });
  const results = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : {};
  rmSync(folder, { recursive: true });
  // A suite that could not load, or a Jest that crashed, has no failed test to count.
  const failed = (results.numFailedTests ?? 0) + (results.numRuntimeErrorTestSuites ?? 0);
  return { passed: results.numPassedTests ?? 0, failed: status === 0 ? failed : Math.max(failed, 1) };
}
