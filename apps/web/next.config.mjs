import { fileURLToPath } from 'node:url';
import { PHASE_DEVELOPMENT_SERVER } from 'next/constants.js';

const always = {
  agentRules: false,
  devIndicators: false,
  turbopack: { root: fileURLToPath(new URL('../..', import.meta.url)) },
  // `npm run typecheck` does it, so that `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { agentUpgrade: false, optimizePackageImports: ['@mantine/core', '@mantine/hooks'], cpus: 1 },
};

const development = {
  // Compression would hold back the event stream.
  compress: false,
  rewrites: async () => [{ source: '/api/:path*', destination: 'http://127.0.0.1:8080/api/:path*' }],
};

export default (phase) => ({
  ...always,
  ...(phase === PHASE_DEVELOPMENT_SERVER ? development : { output: 'export' }),
});
