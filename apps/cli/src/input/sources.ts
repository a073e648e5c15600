import { createReadStream, openAsBlob } from 'node:fs';
import { access, constants, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { blob } from 'node:stream/consumers';
import { decodeText, ManifestError, type ManifestSource } from '@taintdeck/manifests';

const manifestName = /\.(ya?ml|json)$/i;

function unreadable(file: string, error: unknown): ManifestError {
  const cause = (error as NodeJS.ErrnoException).code ?? String(error);
  return new ManifestError({ code: 'manifest_unreadable', params: { file, cause } });
}

async function about<Result>(file: string, work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => Promise.reject(unreadable(file, error)));
}

/** Opened only when its turn comes, so that a large directory does not use up file descriptors. */
function source(name: string, open: () => AsyncIterable<Uint8Array>): ManifestSource {
  async function* bytes(): AsyncGenerator<Uint8Array> {
    try {
      yield* open();
    } catch (error) {
      throw unreadable(name, error);
    }
  }
  return { name, bytes: bytes() };
}

async function filesIn(directory: string, recursive: boolean): Promise<string[]> {
  const entries = await about(directory, readdir(directory, { withFileTypes: true }));
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(directory, entry.name);
    const hidden = entry.name.startsWith('.');
    if (entry.isDirectory()) {
      if (recursive && !hidden) files.push(...(await filesIn(path, recursive)));
    } else if (manifestName.test(entry.name) && !entry.name.startsWith('._')) {
      // `._name` is the binary companion that macOS leaves in archives.
      files.push(path);
    }
  }
  return files;
}

export async function sourcesOf(paths: readonly string[], recursive: boolean): Promise<ManifestSource[]> {
  const sources: ManifestSource[] = [];
  for (const path of new Set(paths)) {
    if (path === '-') {
      sources.push(await oneSource(path));
      continue;
    }
    const files = (await about(path, stat(path))).isDirectory() ? await filesIn(path, recursive) : [path];
    if (files.length === 0)
      throw new ManifestError({ code: 'manifest_empty_directory', params: { file: path } });
    sources.push(...files.map((file) => source(file, () => createReadStream(file))));
  }
  return sources;
}

/** For a flag that takes one file, or - for standard input. */
export async function oneSource(path: string): Promise<ManifestSource> {
  if (path === '-') return source('stdin', () => process.stdin);
  if ((await about(path, stat(path))).isDirectory()) throw unreadable(path, { code: 'EISDIR' });
  await about(path, access(path, constants.R_OK));
  return source(path, () => createReadStream(path));
}

/** A file on disk is sent without being held in memory; a pipe has no size, so it is read first. */
export async function blobOf(path: string): Promise<Blob> {
  const { bytes } = await oneSource(path);
  return path !== '-' && (await stat(path)).isFile() ? openAsBlob(path) : blob(bytes);
}

export async function textOf({ name: file, bytes }: ManifestSource, megabytes = 1): Promise<string> {
  let text = '';
  for await (const part of decodeText(file, bytes)) {
    text += part;
    if (text.length > megabytes * 1_000_000)
      throw new ManifestError({ code: 'manifest_file_too_large', params: { file, megabytes } });
  }
  return text;
}
