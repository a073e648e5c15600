import { closeSync, fsyncSync, openSync, readdirSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

const settings = {
  // PGlite's `fdatasync` does nothing, and cannot be replaced.
  wal_sync_method: 'fsync',
  // The operating system caches the files too.
  shared_buffers: '16MB',
  // How much log a checkpoint keeps for reuse.
  min_wal_size: '32MB',
  max_wal_size: '64MB',
};

interface EmscriptenNodeFs {
  readonly stream_ops: { fsync?: (stream: { nfd: number }) => void };
  tryFSOperation(operation: () => void): void;
}

/** PGlite's own file system takes `fsync` and does nothing. */
class SyncedFiles extends NodeFS {
  override async init(...given: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...given);
    emscriptenOpts.preRun?.push((module) => {
      const files = module.NODEFS as unknown as EmscriptenNodeFs;
      files.stream_ops.fsync = ({ nfd }) => files.tryFSOperation(() => fsyncSync(nfd));
    });
    return { emscriptenOpts };
  }
}

/** A commit is on the disk before it is acknowledged. */
export function openPglite(directory: string): Promise<PGlite> {
  const withoutFsync = '-F';
  return PGlite.create({
    fs: new SyncedFiles(directory),
    startParams: [
      ...PGlite.defaultStartParams.filter((param) => param !== withoutFsync),
      ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
  });
}

/** Built aside and moved into place, so that an interrupted first start leaves no half of a database. */
export async function createPglite(directory: string): Promise<void> {
  const draft = resolve(`${directory}.new`);
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  for (const name of ['.', ...readdirSync(draft, { recursive: true, encoding: 'utf8' })])
    sync(join(draft, name));
  await rename(draft, directory);
  sync(dirname(draft));
}

function sync(path: string): void {
  const file = openSync(path, 'r');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
