import type { ClusterRecord, Reason } from '@taintdeck/scheduling';
import { decodeText } from './decode-text';
import { defaultLimits, type ManifestLimits } from './reading/limits';
import { ManifestError } from './reading/manifest-error';
import { ObjectReader } from './object-reader';
import { StandIns } from './operators/stand-ins';
import { parsePiece } from './parse/parse-piece';
import { Reading } from './reading/reading';
import { RecordSet } from './reading/record-set';
import { isObject, type Fields } from './shape/checks';
import { ItemShelf } from './split/item-shelf';
import type { Piece } from './split/piece';
import { splitDocuments } from './split/split-documents';

export interface ManifestSource {
  /** What messages call it. */
  readonly name: string;
  readonly bytes: AsyncIterable<Uint8Array>;
}

export interface ReadOptions {
  readonly limits?: Partial<ManifestLimits>;
  /** Whether the cluster matches Gt and Lt. If not, a toleration that uses one gets a note. */
  readonly comparisonOperators?: boolean;
}

export interface Manifests {
  readonly records: ClusterRecord[];
  /** What was skipped or overridden, for the user to see. */
  readonly notes: Reason[];
}

async function* counted({ name, bytes }: ManifestSource, reading: Reading): AsyncGenerator<Uint8Array> {
  for await (const chunk of bytes) {
    reading.spend(name, chunk.length);
    yield chunk;
  }
}

async function* paced(texts: AsyncIterable<string>, reading: Reading): AsyncGenerator<string> {
  for await (const text of texts) {
    await reading.pacer.pause();
    yield text;
  }
}

async function readPieces(
  pieces: AsyncIterable<Piece>,
  objects: ObjectReader,
  reading: Reading,
): Promise<void> {
  const shelf = new ItemShelf();
  let list: Fields = {};
  for await (const piece of pieces) {
    const value = await parsePiece(piece, reading);
    if (piece.role === 'item') {
      const knowsItsKind = (isObject(value) && value.kind) || (list.kind && list.apiVersion);
      if (knowsItsKind) await objects.read(value, piece, [], list);
      else shelf.put(piece);
      continue;
    }
    if (piece.role !== 'document') list = isObject(value) ? value : {};
    if (piece.role === 'list-start') continue;
    await objects.read(value, piece);
    for (const item of shelf.takeAll()) await objects.read(await parsePiece(item, reading), item, [], list);
  }
}

/**
 * Reads manifests and `kubectl get` dumps, one source after another, as one cluster.
 * It throws a `ManifestError` for the first fault, and for input without a Node.
 */
export async function readManifests(
  sources: readonly ManifestSource[],
  options: ReadOptions = {},
): Promise<Manifests> {
  const reading = new Reading({ ...defaultLimits, ...options.limits });
  const recordSet = new RecordSet(reading);
  const standIns = new StandIns(recordSet, reading);
  const objects = new ObjectReader(recordSet, standIns, reading, options.comparisonOperators ?? false);
  for (const source of sources) {
    const texts = paced(decodeText(source.name, counted(source, reading)), reading);
    await readPieces(splitDocuments(source.name, texts, reading), objects, reading);
  }
  const records = standIns.finish();
  if (!records.some(({ kind }) => kind === 'Node')) {
    throw new ManifestError({ code: 'manifest_no_nodes', params: { objects: records.length } });
  }
  return { records, notes: reading.notes() };
}
