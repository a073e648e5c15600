import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Option } from 'commander';

/** The folder of the bundle, which also holds the web app and the migrations. */
export function assetsDirectory(): string {
  return dirname(realpathSync(process.argv[1] ?? '.'));
}

export function dataDirectoryOption(): Option {
  const fallback = join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'taintdeck');
  return new Option('--data-dir <dir>', 'where the embedded database and its secret key are kept')
    .env('TAINTDECK_DATA_DIR')
    .default(fallback, '~/.local/share/taintdeck')
    .argParser((path) => (path === '' ? fallback : resolve(path)));
}
