import type { PodRecord } from '@taintdeck/scheduling';
import type { Reader } from 'protobufjs/minimal';
import type { Transport } from '../connection/transport';
import { message, string } from '../protobuf/decoders';
import { expectField, isProtobuf, openEnvelope } from '../protobuf/envelope';
import { podMessage } from '../protobuf/pod-message';
import { slim, type Interner } from '../records';
import { fields, items, text, type Fields } from '../records/fields';
import { inOwnTurn, itemsPerTurn } from './own-turn';

export interface ListPage<Item> {
  readonly items: readonly Item[];
  readonly version: string;
  readonly continueToken: string | null;
}

const listMetadata = message({ resourceVersion: [2, string], continue: [3, string] });

/** A list's own metadata comes before its items, so its first bytes usually hold the next page's token. */
export function glimpseToken(start: Buffer): string | null {
  if (!isProtobuf(start)) {
    const head = start.toString('utf8', 0, 4096).split('"items"', 1)[0] ?? '';
    return /"continue":"([\w+/=-]+)"/.exec(head)?.[1] ?? null;
  }
  try {
    return text(openList(start).metadata.continue);
  } catch {
    return null;
  }
}

/** Anything but a list must not pass for an empty one. */
export function jsonPage(transport: Transport, body: Buffer): ListPage<unknown> {
  const list = transport.parse(body.toString());
  const metadata = fields(list.metadata);
  const version = text(metadata.resourceVersion);
  if (version === null || !('items' in list)) throw transport.notKubernetes();
  return { items: items(list.items), version, continueToken: text(metadata.continue) };
}

/** Null when it holds something that only JSON can give exactly. */
export async function protobufPodPage(body: Buffer, interner: Interner): Promise<ListPage<PodRecord> | null> {
  try {
    const { reader, metadata, end } = openList(body);
    const pods: PodRecord[] = [];
    const readSome = (): void => {
      for (let count = 0; count < itemsPerTurn && reader.pos < end; count++) {
        expectField(reader, 2);
        pods.push(slim('Pod', podMessage(reader), interner));
      }
    };
    while (reader.pos < end) await inOwnTurn(readSome);
    const version = text(metadata.resourceVersion);
    return version === null ? null : { items: pods, version, continueToken: text(metadata.continue) };
  } catch {
    return null;
  }
}

function openList(body: Buffer): { reader: Reader; metadata: Fields; end: number } {
  const { kind, reader } = openEnvelope(body);
  if (kind !== 'PodList') throw new Error('A list of pods was expected.');
  const end = reader.uint32() + reader.pos;
  expectField(reader, 1);
  return { reader, metadata: listMetadata(reader), end };
}
