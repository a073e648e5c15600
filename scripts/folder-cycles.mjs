// Fails when folders of one project import each other in a circle: node scripts/folder-cycles.mjs [PROJECT_FOLDER...]
// dependency-cruiser counts a subfolder as part of its parent, and so misses a circle between the two.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import typescript from 'typescript';

const exempt = /\.test(-kit)?\.tsx?$|(^|\/)(generated|fixtures)\//;

function projectsIn(folder) {
  if (existsSync(join(folder, 'package.json'))) return [folder];
  const entries = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return entries.flatMap(({ name }) => projectsIn(join(folder, name)));
}

/** The project's index.ts stands apart from its folder, so it may export everything, and nothing may import it. */
const folderOf = (file) => (file === 'index.ts' ? file : dirname(file));

function importsBetweenFolders(source) {
  const files = readdirSync(source, { recursive: true }).filter(
    (file) => /\.tsx?$/.test(file) && !exempt.test(file),
  );
  const resolve = (path) =>
    [`${path}.ts`, `${path}.tsx`, join(path, 'index.ts'), path].find((file) => files.includes(file));
  return files.flatMap((file) =>
    typescript
      .preProcessFile(readFileSync(join(source, file), 'utf8'))
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
      .flatMap(({ fileName }) => resolve(relative('.', join(dirname(file), fileName))) ?? [])
      .map((target) => ({ file, target, from: folderOf(file), to: folderOf(target) }))
      .filter(({ from, to }) => from !== to),
  );
}

function reachableFrom(folder, imports) {
  const reached = new Set([folder]);
  for (const each of reached) for (const { from, to } of imports) if (from === each) reached.add(to);
  return reached;
}

/** One line for each pair of folders on a circle. The pair with the fewest imports, the easiest to part, is first. */
function circlesIn(project) {
  const imports = importsBetweenFolders(join(project, 'src'));
  const pairs = new Map();
  for (const { file, target, from, to } of imports) {
    const pair = `${from} → ${to}`;
    if (reachableFrom(to, imports).has(from))
      pairs.set(pair, [...(pairs.get(pair) ?? []), `${file} imports ${target}`]);
  }
  return [...pairs]
    .sort(([, a], [, b]) => a.length - b.length)
    .map(
      ([pair, [first, ...more]]) => `  ${pair}: ${first}${more.length ? `, and ${more.length} more` : ''}`,
    );
}

const named = process.argv.slice(2);
for (const project of (named.length > 0 ? named : ['apps', 'libs']).flatMap(projectsIn)) {
  const circles = circlesIn(project);
  if (circles.length === 0) continue;
  console.error(`Folders of ${project}/src import each other in a circle:\n${circles.join('\n')}`);
  process.exitCode = 1;
}
