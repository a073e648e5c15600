import { legacyHookDecode } from '@exodus/bytes/encoding-browser.js';
import type { Reason } from '@taintdeck/scheduling';

/** `Blob.text()` knows only UTF-8, and PowerShell writes UTF-16 with a byte order mark. */
export const readText = async (file: Blob): Promise<string> => legacyHookDecode(await file.arrayBuffer());

interface Upload {
  readonly body: Blob;
  /** Turns a place in the body, as the server names it, into a place in one of the files. */
  readonly locate: (reason: Reason) => Reason;
}

/** The body of a snapshot. One file goes as it is, however large. Several become one stream of documents. */
export async function joinFiles(files: readonly File[]): Promise<Upload> {
  const parts: (Blob | string)[] = [];
  const starts: { name: string; line: number }[] = [];
  let line = 1;
  for (const file of files) {
    starts.push({ name: file.name, line });
    const part = files.length === 1 ? file : `${(await readText(file)).replace(/\r\n?/g, '\n')}\n---\n`;
    parts.push(part);
    if (typeof part === 'string') line += part.split('\n').length - 1;
  }
  return {
    body: new Blob(parts),
    locate: ({ code, params }) => {
      const { line: at } = params;
      const start = starts.findLast((one) => typeof at === 'number' && one.line <= at);
      const place = start ? { file: start.name, line: Number(at) - start.line + 1 } : null;
      return { code, params: { ...params, file: files.map(({ name }) => name).join(', '), ...place } };
    },
  };
}
