import protobuf, { type Reader } from 'protobufjs/minimal';
import type { Fields } from '../records/fields';
import { message, string } from './decoders';

/**
 * For lists of pods only. Listing 150,000 costs the API server 9 CPU-seconds in protobuf and 17 in JSON, and us
 * 9 and 15, at each sync and every 15 minutes. A watch of 100 events a second would save it 1% of a core.
 * A server or proxy that has no protobuf answers in JSON.
 */
export const protobufOrJson = 'application/vnd.kubernetes.protobuf, application/json';

const magic = Buffer.from('k8s\0');
const typeMetadata = message({ kind: [2, string] });
const cause = message({ reason: [1, string], message: [2, string] });
const details = message({ causes: [4, cause, 'list'] });
const status = message({ message: [3, string], details: [5, details] });

export function isProtobuf(body: Buffer): boolean {
  return body.subarray(0, magic.length).equals(magic);
}

/** Leaves the reader at the object that the envelope holds. */
export function openEnvelope(body: Buffer): { kind: unknown; reader: Reader } {
  const reader = protobuf.Reader.create(body).skip(magic.length);
  expectField(reader, 1);
  const { kind } = typeMetadata(reader);
  expectField(reader, 2);
  return { kind, reader };
}

export function expectField(reader: Reader, number: number): void {
  if (reader.uint32() >>> 3 !== number) throw new Error(`Field ${number} was expected.`);
}

/** A request for protobuf is also refused in protobuf. */
export function protobufStatus(body: Buffer): Fields | undefined {
  try {
    const { kind, reader } = openEnvelope(body);
    return { kind, ...status(reader) };
  } catch {
    return undefined;
  }
}
