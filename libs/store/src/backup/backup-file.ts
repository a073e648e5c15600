import { createHash } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { fileTypeStream } from 'file-type/node';
import { z } from 'zod';

// A backup is gzipped JSON Lines: a header, each table followed by its rows, the sequences, and a checksum of it all.

/** The file is not a whole backup that this release can read. */
export class BackupError extends Error {}

const format = 'taintdeck-backup';
const version = 1;

const header = z.object({
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
});
const entry = z.union([
  z.array(z.string().nullable()),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequence: z.string(), value: z.string() }),
]);
const opening = z.object({ format: z.literal(format), version: z.int() });
const closing = z.object({ sha256: z.string() });

export type BackupHeader = z.output<typeof header>;
export type BackupEntry = z.output<typeof entry>;

export function encodeBackup(head: BackupHeader, batches: AsyncIterable<readonly BackupEntry[]>): Readable {
  async function* texts(): AsyncGenerator<string> {
    const digest = createHash('sha256');
    const linesOf = (values: readonly unknown[]): string => {
      const text = values.map((value) => `${JSON.stringify(value)}\n`).join('');
      digest.update(text);
      return text;
    };
    yield linesOf([{ format, version, ...head }]);
    for await (const batch of batches) yield linesOf(batch);
    yield `${JSON.stringify({ sha256: digest.digest('hex') })}\n`;
  }
  return pipeline(Readable.from(texts(), { objectMode: false }), createGzip(), () => undefined);
}

/** `entries` ends without an error only if the whole file was there, and unaltered. */
export async function decodeBackup(
  file: AsyncIterable<Uint8Array>,
): Promise<{ header: BackupHeader; entries: AsyncIterable<BackupEntry> }> {
  const lines = linesOf(unzipped(file));
  const { value: first } = await lines.next();
  if (first === undefined) throw new BackupError('The backup is empty.');
  const opened = opening.safeParse(jsonOf(first)).data;
  if (!opened) throw notABackup();
  if (opened.version > version) throw fromNewerRelease(`format ${opened.version}`);
  const head = header.safeParse(jsonOf(first)).data;
  if (!head) throw damaged('its header cannot be read');

  async function* entries(): AsyncGenerator<BackupEntry> {
    const digest = createHash('sha256').update(`${first}\n`);
    let checked = false;
    for await (const line of lines) {
      if (checked) throw damaged('it goes on after its end');
      const value = jsonOf(line);
      const found = entry.safeParse(value).data;
      if (found) {
        digest.update(`${line}\n`);
        yield found;
        continue;
      }
      const end = closing.safeParse(value).data;
      if (!end) throw damaged('a line cannot be read');
      if (end.sha256 !== digest.digest('hex')) throw damaged('its checksum does not match');
      checked = true;
    }
    if (!checked) throw cutShort();
  }
  return { header: head, entries: entries() };
}

export function damaged(cause: string): BackupError {
  return new BackupError(`The backup is damaged: ${cause}.`);
}

export function fromNewerRelease(sign: string): BackupError {
  return new BackupError(
    `The backup was made by a newer release of Taintdeck (it has ${sign}). Restore it with that release or a later one.`,
  );
}

const notABackup = (): BackupError => new BackupError('This is not a file that `taintdeck backup` wrote.');
const cutShort = (): BackupError => new BackupError('The backup is cut short: its end is missing.');

/** Browsers and object stores sometimes unzip what they hand over, so the plain text is read too. */
async function* unzipped(file: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    const bytes = await fileTypeStream(Readable.from(file, { objectMode: false }));
    yield* bytes.fileType?.ext === 'gz' ? pipeline(bytes, createGunzip(), () => undefined) : bytes;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (!code.startsWith('Z_')) throw error;
    throw code === 'Z_BUF_ERROR' ? cutShort() : damaged(message);
  }
}

/** Postgres holds no larger value that JavaScript could. */
const longestLine = 256 * 1024 * 1024;

/** Not `readline`, which also breaks at U+2028. JSON has no raw line end in it, so blank lines and CR mean nothing. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string, undefined> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of bytes) {
    const parts = decoder.decode(chunk, { stream: true }).split(/[\r\n]/);
    parts[0] = rest + (parts[0] ?? '');
    rest = parts.pop() ?? '';
    if (rest.length > longestLine) throw notABackup();
    yield* parts.map((line) => line.trim()).filter(Boolean);
  }
  if (rest.trim() !== '') yield rest.trim();
}

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}
