import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { exportChainHeads, type ChainHead } from '@taintdeck/contract';
import { UsageError } from '../exit-status';

/** Each file holds one export, or many that were appended to it, one to a line. */
export async function readHeads(paths: readonly string[]): Promise<ChainHead[]> {
  const heads = new Map<string, ChainHead>();
  for (const path of paths) {
    const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
      throw new UsageError(
        `${path} cannot be read: ${(error as NodeJS.ErrnoException).code ?? String(error)}.`,
      );
    });
    const found = headsIn(path, textOf(bytes));
    if (found.length === 0) throw new UsageError(`${path} holds no chain head, so it would prove nothing.`);
    for (const head of found) heads.set(`${head.clusterId} ${head.sequence} ${head.hash}`, head);
  }
  return [...heads.values()];
}

/** Windows PowerShell redirects to UTF-16. */
function textOf(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(encoding).decode(bytes);
}

function headsIn(path: string, text: string): readonly ChainHead[] {
  return (
    exportOf(text) ??
    text.split(/\r\n?|\n/).flatMap((line, index) => {
      const heads = line.trim() === '' ? [] : exportOf(line.trim());
      if (heads) return heads;
      throw new UsageError(
        `${path}, line ${index + 1}: this is not what \`taintdeck history heads -o json\` prints.`,
      );
    })
  );
}

function exportOf(text: string): readonly ChainHead[] | null {
  try {
    return exportChainHeads.output.parse(JSON.parse(text)).heads;
  } catch {
    return null;
  }
}
