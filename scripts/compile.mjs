// Compiles a project's source into out/, for the bundler: node scripts/compile.mjs PROJECT_FOLDER
// Nest injects by the constructor types that the compiler records. swc records them, and esbuild does not.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transformFileSync } from '@swc/core';

const [project] = process.argv.slice(2);
const jsc = {
  target: 'es2022',
  parser: { syntax: 'typescript', decorators: true },
  transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
};

rmSync(join('out', project), { recursive: true, force: true });
for (const name of readdirSync(join(project, 'src'), { recursive: true })) {
  if (!/(?<!\.test|\.test-kit)\.ts$/.test(name)) continue;
  const source = join(project, 'src', name);
  const output = join('out', source.replace(/\.ts$/, '.js'));
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, transformFileSync(source, { swcrc: false, jsc }).code);
}
