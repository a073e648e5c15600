import { TextDecoder } from 'node:util';
import { ManifestError } from './reading/manifest-error';

const sliceBytes = 64 * 1024;
const signatureBytes = 4;

/** Without a BOM, UTF-16 shows in the zero byte of the first character, which is ASCII in any manifest. */
function decoderFor(file: string, [first, second, third, fourth]: Uint8Array): TextDecoder {
  const gzip = first === 0x1f && second === 0x8b;
  const zip = first === 0x50 && second === 0x4b && third === 3 && fourth === 4;
  if (gzip || zip) throw new ManifestError({ code: 'manifest_compressed', params: { file } });
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder('utf-16le');
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder('utf-16be');
  return new TextDecoder('utf-8');
}

async function* decoded(file: string, bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let waiting: Uint8Array = new Uint8Array();
  for await (const chunk of bytes) {
    waiting = waiting.length > 0 ? Buffer.concat([waiting, chunk]) : chunk;
    if (!decoder && waiting.length < signatureBytes) continue;
    decoder ??= decoderFor(file, waiting);
    for (let start = 0; start < waiting.length; start += sliceBytes) {
      yield decoder.decode(waiting.subarray(start, start + sliceBytes), { stream: true });
    }
    waiting = new Uint8Array();
  }
  yield (decoder ?? decoderFor(file, waiting)).decode(waiting);
}

/** UTF-8 or UTF-16 as short strings in which every line, the last too, ends in a line feed. */
export async function* decodeText(file: string, bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let last = '';
  for await (const text of decoded(file, bytes)) {
    if (text === '') continue;
    if (text.includes('\0')) throw new ManifestError({ code: 'manifest_not_text', params: { file } });
    const rest = last === '\r' && text.startsWith('\n') ? text.slice(1) : text;
    last = text.slice(-1);
    yield rest.includes('\r') ? rest.replace(/\r\n?/g, '\n') : rest;
  }
  if (last !== '\n' && last !== '\r') yield '\n';
}
