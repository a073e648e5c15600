import { exportChainHeads, type ChainHead } from '@taintdeck/contract';
import { UsageError } from '../terminal/failure';
import { oneSource, textOf } from '../input/sources';

const mostMegabytes = 256;

/** Each file holds one export, or many that were appended to it, one to a line. */
export async function readHeads(paths: readonly string[]): Promise<ChainHead[]> {
  const heads = new Map<string, ChainHead>();
  for (const path of paths) {
    const found = headsIn(path, await textOf(await oneSource(path), mostMegabytes));
    if (found.length === 0) throw new UsageError(`${path} holds no chain head, so it would prove nothing.`);
    for (const head of found) heads.set(`${head.clusterId} ${head.sequence} ${head.hash}`, head);
  }
  return [...heads.values()];
}

function headsIn(path: string, text: string): readonly ChainHead[] {
  return (
    exportOf(text) ??
    text.split('\n').flatMap((line, index) => {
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
