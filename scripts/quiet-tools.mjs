import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

export const noTelemetry = {
  CHECKPOINT_DISABLE: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  NX_NO_CLOUD: 'true',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
  SCARF_ANALYTICS: 'false',
};

/** Runs one of the project's tools with its telemetry off, and ends this process if it fails. */
export function runTool(command, args, { env = {}, cwd = root, quiet = false } = {}) {
  const PATH = `${join(root, 'node_modules/.bin')}${delimiter}${process.env.PATH}`;
  const { status, error, stdout } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...noTelemetry, PATH, ...env },
    stdio: ['ignore', quiet ? 'pipe' : 'inherit', 'inherit'],
    maxBuffer: Infinity,
  });
  if (status === 0) return;
  console.error(`${stdout ?? ''}${command} ${args.join(' ')} failed${error ? `: ${error.message}` : '.'}`);
  process.exit(1);
}
