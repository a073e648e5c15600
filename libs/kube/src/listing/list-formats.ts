import type { Transport } from '../connection/transport';
import { message, string } from '../protobuf/decoders';
import { expectField, openEnvelope } from '../protobuf/envelope';
import { podMessage } from '../protobuf/pod-message';
import { fields, items, text } from '../records/fields';

export interface ListPage<Item> {
  readonly version: string;
  readonly continueToken: string | null;
  /** Null when they hold something that only JSON can give exactly. */
  items(): Item[] | null;
}

const listMetadata = message({ resourceVersion: [2, string], continue: [3, string] });

/** Anything but a list must not pass for an empty one. */
export function jsonPage<Item>(
  transport: Transport,
  body: Buffer,
  read: (item: unknown) => Item,
): ListPage<Item> {
  const list = transport.parse(body.toString());
  const metadata = fields(list.metadata);
  const version = text(metadata.resourceVersion);
  if (version === null || !('items' in list)) throw transport.notKubernetes();
  return { version, continueToken: text(metadata.continue), items: () => items(list.items).map(read) };
}

/** Null when it is no list of pods. */
export function protobufPodPage<Item>(body: Buffer, read: (item: unknown) => Item): ListPage<Item> | null {
  return orNull(() => {
    const { kind, reader } = openEnvelope(body);
    const end = reader.uint32() + reader.pos;
    expectField(reader, 1);
    const metadata = listMetadata(reader);
    const version = text(metadata.resourceVersion);
    if (kind !== 'PodList' || version === null) return null;
    const readPods = (): Item[] => {
      const pods: Item[] = [];
      while (reader.pos < end) {
        expectField(reader, 2);
        pods.push(read(podMessage(reader)));
      }
      return pods;
    };
    return { version, continueToken: text(metadata.continue), items: () => orNull(readPods) };
  });
}

function orNull<Result>(decode: () => Result): Result | null {
  try {
    return decode();
  } catch {
    return null;
  }
}
