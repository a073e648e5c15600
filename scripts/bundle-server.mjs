import { chmod, cp, readFile, rm } from 'node:fs/promises';
import { transform } from '@swc/core';
import { build } from 'esbuild';

/** Nest injects by the constructor types that the compiler records, which esbuild does not do. */
const decoratorMetadata = {
  name: 'decorator-metadata',
  setup(bundler) {
    bundler.onLoad({ filter: /(apps[\\/]api|libs[\\/]server)[\\/].*\.ts$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), {
        filename: path,
        swcrc: false,
        jsc: {
          target: 'es2022',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      });
      return { contents: code, loader: 'js' };
    });
  },
};

/** Commands that need no server start without loading it. esbuild's own splitting would reorder Nest's modules. */
const serverApart = {
  name: 'server-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^@taintdeck\/api$/ }, () => ({ path: './server.mjs', external: true }));
  },
};

const loadedOnlyOnDemand = [
  '@apollo/gateway',
  '@apollo/subgraph',
  '@as-integrations/fastify',
  '@nestjs/microservices',
  '@nestjs/websockets',
  'class-transformer',
  'class-validator',
  'pg-native',
  'ts-morph',
];

await build({
  entryPoints: {
    taintdeck: 'apps/cli/src/main.ts',
    server: 'apps/api/src/index.ts',
    'embedded-database': 'libs/store/src/embedded/embedded-process.ts',
  },
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  // V8 keeps the source in memory, at two bytes a character if one comment is not ASCII.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'linked',
  // graphql refuses to work when its CommonJS and ES builds are both loaded.
  mainFields: ['main', 'module'],
  // PGlite finds its WebAssembly beside its own files.
  external: ['@electric-sql/*', ...loadedOnlyOnDemand],
  banner: {
    js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
  },
  plugins: [decoratorMetadata, serverApart],
  logLevel: 'warning',
}).catch(() => process.exit(1));

await chmod('dist/taintdeck.mjs', 0o755);
await rm('dist/migrations', { recursive: true, force: true });
await cp('prisma/migrations', 'dist/migrations', { recursive: true });
