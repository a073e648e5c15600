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

/** Flags for npm. A parent `npm install --global` or `npm pack --dry-run` passes its own down in the environment. */
export const onThisCheckout = ['--global=false', '--dry-run=false'];

/** Gives the output of one of the project's tools, run with its telemetry off. If it fails, so does this process. */
export function runTool(command, args, { cwd = root } = {}) {
  const PATH = `${join(root, 'node_modules/.bin')}${delimiter}${process.env.PATH}`;
  const { status, error, stdout } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...noTelemetry, PATH },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status === 0) return stdout;
  console.error(`${stdout ?? ''}${command} ${args.join(' ')} failed${error ? `: ${error.message}` : '.'}`);
  process.exit(1);
}
