// Each bundler notes which packages it took code from, and write-notices.mjs reads the notes.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const notes = 'out/bundled';

/** `files` are paths from the root of the checkout. */
export function noteBundled(bundle, files) {
  const folders = files.flatMap((file) => /^.*?(node_modules\/(@[^/]+\/)?[^/]+\/)+/.exec(file)?.[0] ?? []);
  mkdirSync(notes, { recursive: true });
  writeFileSync(join(notes, `${bundle}.json`), JSON.stringify([...new Set(folders)].sort()));
}

export function bundledFolders() {
  return readdirSync(notes).flatMap((name) => JSON.parse(readFileSync(join(notes, name), 'utf8')));
}
