import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryDirectory } from '@taintdeck/lab';

describe('the check for circles of folders', () => {
  function check(sources: Record<string, string>) {
    const project = temporaryDirectory();
    writeFileSync(join(project, 'package.json'), '{}');
    for (const [name, text] of Object.entries(sources)) {
      mkdirSync(dirname(join(project, 'src', name)), { recursive: true });
      writeFileSync(join(project, 'src', name), text);
    }
    return spawnSync(process.execPath, ['scripts/folder-cycles.mjs', project], { encoding: 'utf8' });
  }

  it.each([
    [
      'a → b: a/one.ts imports b/one.tsx',
      {
        'a/one.ts': `import '../b/one'`,
        'b/one.tsx': `export * from '../c'`,
        'c/index.ts': `import('../a/two')`,
        'a/two.ts': '',
      },
    ],
    [
      'a/b → a: a/b/one.ts imports a/two.ts',
      { 'a/one.ts': `import './b/one'`, 'a/b/one.ts': `import type { Two } from '../two'`, 'a/two.ts': '' },
    ],
    ['a → index.ts', { 'index.ts': `export * from './a/one'`, 'a/one.ts': `import '..'` }],
  ])('fails with %s', (line, sources) => {
    expect(check(sources)).toMatchObject({ status: 1, stderr: expect.stringContaining(line) });
  });

  it("exempts the project's index.ts and its tests", () => {
    const sources = {
      'index.ts': `export * from './a/one'`,
      'a/one.ts': `import '../base'`,
      'base.ts': '',
      'base.test.ts': `import './a/one'`,
      'base.test-kit.ts': `import './a/one'`,
    };
    expect(check(sources)).toMatchObject({ status: 0, stderr: '' });
  });
});

describe('ESLint', () => {
  const lint = (file: string, input: string) =>
    spawnSync('node_modules/.bin/eslint', ['--stdin', '--stdin-filename', file], {
      input,
      env: { PATH: process.env.PATH, NX_WORKSPACE_DATA_DIRECTORY: temporaryDirectory() },
      encoding: 'utf8',
    });

  it('refuses an import that points up the layers, also where Nx has cached no graph', () => {
    const { status, stdout } = lint('libs/store/src/upwards.test.ts', `import '@taintdeck/contract';`);
    expect(stdout).toContain('A project tagged with "scope:store" can only depend on');
    expect(status).toBe(1);
  });

  it('lets shipped code import only the dependencies that its project declares', () => {
    const { stdout } = lint('libs/store/src/new.mjs', `import 'pg'; import 'express'; import 'fast-check';`);
    const refused = [...stdout.matchAll(/'(\S+)' import is restricted/g)].map(([, name]) => name);
    expect(refused).toEqual(['express', 'fast-check']);
  });
});
