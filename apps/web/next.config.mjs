import { fileURLToPath } from 'node:url';
import { PHASE_DEVELOPMENT_SERVER } from 'next/constants.js';

const always = {
  agentRules: false,
  devIndicators: false,
  // scripts/build-web.mjs reads them for the list of licences, and does not ship them.
  productionBrowserSourceMaps: true,
  turbopack: { root: fileURLToPath(new URL('../..', import.meta.url)) },
  // `npm run typecheck` does it, so that `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { agentUpgrade: false, optimizePackageImports: ['@mantine/core', '@mantine/hooks'], cpus: 1 },
};

const server = `http://127.0.0.1:${process.env.TAINTDECK_PORT || 8080}`;

const development = {
  // Compression would hold back the event stream.
  compress: false,
  rewrites: async () =>
    ['/api/:path*', '/graphql'].map((source) => ({ source, destination: server + source })),
};

export default (phase) => ({
  ...always,
  ...(phase === PHASE_DEVELOPMENT_SERVER ? development : { output: 'export' }),
});
