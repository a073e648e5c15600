import { StringDecoder } from 'node:string_decoder';
import protobuf from 'protobufjs/minimal';
import type { Transport } from '../connection/transport';
import { expectField, openEnvelope, protobufStatus } from '../protobuf/envelope';
import { podMessage } from '../protobuf/pod-message';
import type { Fields } from '../records/fields';

/** Takes a watch's bytes as they come, and gives its whole events. Null is one that only JSON can give exactly. */
export type EventReader = (chunk: Buffer) => Iterable<Fields | null>;

/** Far above the 1.5 MiB that etcd stores for one object. */
const longestEvent = 32 * 2 ** 20;
const lengthBytes = 4;

/** A frame starts with its length, whose first byte is one that no text starts with. */
export function startsWithFrame(chunk: Buffer): boolean {
  return (chunk[0] ?? Infinity) <= longestEvent >>> 24;
}

export function jsonLines(transport: Transport): EventReader {
  const decoder = new StringDecoder();
  let partial = '';
  return function* (chunk) {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = partial + (lines[0] ?? '');
    partial = lines.pop() ?? '';
    if (partial.length > longestEvent) throw transport.notKubernetes();
    for (const line of lines) if (line.trim() !== '') yield transport.parse(line);
  };
}

export function protobufPodFrames(transport: Transport): EventReader {
  let rest: Buffer = Buffer.alloc(0);
  return function* (chunk) {
    rest = rest.length === 0 ? chunk : Buffer.concat([rest, chunk]);
    while (rest.length >= lengthBytes) {
      const end = lengthBytes + rest.readUInt32BE();
      if (end > longestEvent) throw transport.notKubernetes();
      if (rest.length < end) return;
      const frame = rest.subarray(lengthBytes, end);
      rest = rest.subarray(end);
      yield podEvent(frame);
    }
  };
}

function podEvent(frame: Buffer): Fields | null {
  try {
    const event = protobuf.Reader.create(frame);
    expectField(event, 1);
    const type = event.string();
    expectField(event, 2);
    event.uint32();
    expectField(event, 1);
    const body = event.bytes() as Buffer;
    const { kind, reader } = openEnvelope(body);
    const object = kind === 'Pod' ? podMessage(reader) : protobufStatus(body);
    return object ? { type, object } : null;
  } catch {
    return null;
  }
}
