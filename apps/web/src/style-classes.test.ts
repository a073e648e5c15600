import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('.', import.meta.url));
const read = (...path) => readFileSync(join(root, ...path), 'utf8');

// The type checker takes any name for a class of a CSS module.
it('uses only classes that their style sheets have', () => {
  const uses = readdirSync(root, { recursive: true })
    .filter((file) => file.endsWith('.tsx'))
    .flatMap((file) =>
      [...read(file).matchAll(/import (\w+) from '(\S+\.module\.css)'/g)].flatMap(([, name, sheet]) =>
        [...read(file).matchAll(new RegExp(`(?<![/\\w])${name}\\.(\\w+)`, 'g'))].map(([, used]) => ({
          place: `${file}: ${used}`,
          found: new RegExp(`\\.${used}\\b`).test(read(dirname(file), sheet)),
        })),
      ),
    );
  expect(uses.length).toBeGreaterThan(100);
  expect(uses.filter(({ found }) => !found).map(({ place }) => place)).toEqual([]);
});
