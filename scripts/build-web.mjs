// Builds the web app into dist/web.
import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';
import { noteBundled } from './bundled-packages.mjs';
import { runTool } from './quiet-tools.mjs';

const isSourceMap = (path) => path.endsWith('.map');

/** Next says nowhere else what it has bundled. */
async function sourcesOfPages() {
  const maps = (await readdir('apps/web/out', { recursive: true })).filter(isSourceMap);
  const texts = await Promise.all(maps.map((name) => readFile(`apps/web/out/${name}`, 'utf8')));
  return texts
    .map((text) => JSON.parse(text))
    .flatMap(({ sources = [], sections = [] }) => [...sources, ...sections.flatMap(({ map }) => map.sources)])
    .map((source) => decodeURIComponent(source).replace('turbopack:///[project]/', ''));
}

runTool('next', ['build'], { cwd: 'apps/web' });
await rm('dist/web', { recursive: true, force: true });
await cp('apps/web/out', 'dist/web', { recursive: true, filter: (path) => !isSourceMap(path) });

// The API explorers are pages of their own, so that their styles and size stay out of the web app.
const titles = { rest: 'REST', graphql: 'GraphQL' };

const { metafile } = await build({
  metafile: true,
  entryPoints: Object.keys(titles).map((name) => ({
    in: `apps/web/explorers/${name}-explorer.js`,
    out: name,
  })),
  outdir: 'dist/web/explorer',
  bundle: true,
  minify: true,
  format: 'esm',
  logLevel: 'error',
});

noteBundled('web', [...(await sourcesOfPages()), ...Object.keys(metafile.inputs)]);

for (const [name, title] of Object.entries(titles)) {
  await writeFile(
    `dist/web/explorer/${name}.html`,
    `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} explorer · Taintdeck</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/explorer/${name}.css">
<body style="margin: 0"><main style="height: 100vh"></main>
<script type="module" src="/explorer/${name}.js"></script>
`,
  );
}
