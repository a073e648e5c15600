// The API explorers are pages of their own, so that their styles and size stay out of the web app.
import { writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const titles = { rest: 'REST', graphql: 'GraphQL' };

await build({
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
