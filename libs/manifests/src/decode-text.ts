import { pipeline } from 'node:stream';
import { DecodeStream } from 'encoding-sniffer';

/** UTF-8, or the UTF-16 that a byte order mark announces. Every line, the last too, ends in a line feed. */
export async function* decodeText(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const texts = pipeline(bytes, new DecodeStream({ transportLayerEncodingLabel: 'utf-8' }), () => undefined);
  let last = '';
  for await (const text of texts as AsyncIterable<string>) {
    const rest = last === '\r' && text.startsWith('\n') ? text.slice(1) : text;
    last = text.slice(-1);
    yield rest.replace(/\r\n?/g, '\n');
  }
  if (last !== '\n' && last !== '\r') yield '\n';
}
