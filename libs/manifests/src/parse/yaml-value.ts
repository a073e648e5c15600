import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { errorAt, excerpt, ManifestError, reasonAt, tooLargeAt, type Place } from '../reading/manifest-error';
import type { Reading } from '../reading/reading';
import { isObject } from '../shape/checks';
import { placeAt, type Piece } from '../split/piece';
import { plainScalar } from './plain-scalar';
import { templateErrorAt } from './template-marks';

const typeTag = /:(?:int|float|bool|null)$/;

function scalarValue({ source, type, tag }: Scalar.Parsed): unknown {
  return (tag ? typeTag.test(tag) : type === 'PLAIN') ? plainScalar(source) : source;
}

/** Turns one document's syntax tree into plain data, and counts what its aliases expand to. */
export class YamlValue {
  private readonly anchors = new Map<string, ParsedNode>();
  /** An anchor's name can be used again, so each alias keeps the node that it first meant. */
  private readonly targets = new Map<ParsedNode, ParsedNode>();
  private expanding: ParsedNode | null = null;
  private aliasedValues = 0;
  private aliasedBytes = 0;

  constructor(
    private readonly piece: Piece,
    private readonly reading: Reading,
  ) {}

  of(node: ParsedNode | null | undefined, depth: number): unknown {
    if (!node) return null;
    if (this.expanding) this.charge(this.expanding, node, depth);
    else if (node.anchor) this.anchors.set(node.anchor, node);
    if (isScalar(node)) return scalarValue(node);
    if (isSeq(node)) return node.items.map((item) => this.of(item, depth + 1));
    if (isMap(node)) return this.mapping(node, depth);

    const target = this.targets.get(node) ?? this.anchors.get(node.source);
    if (!target) {
      const code = this.piece.role === 'document' ? 'manifest_unknown_alias' : 'manifest_alias_across_items';
      throw errorAt(this.place(node), code, { alias: excerpt(node.source) });
    }
    this.targets.set(node, target);
    const outer = this.expanding;
    this.expanding ??= node;
    const value = this.of(target, depth);
    this.expanding = outer;
    return value;
  }

  private charge(alias: ParsedNode, node: ParsedNode, depth: number): void {
    const { limits } = this.reading;
    const bytes = isScalar(node) ? node.source.length + 2 : 2;
    this.reading.spend(this.piece.file, bytes);
    if (depth > limits.depth) throw errorAt(this.place(alias), 'manifest_too_deep', { limit: limits.depth });
    if ((this.aliasedBytes += bytes) > limits.objectBytes) {
      throw tooLargeAt(this.place(alias), 'manifest_object_too_large', limits.objectBytes);
    }
    if (++this.aliasedValues > limits.aliasedValues) {
      const params = { limit: limits.aliasedValues };
      throw new ManifestError(reasonAt(this.place(alias), 'manifest_too_many_aliases', params), true);
    }
  }

  private mapping(node: YAMLMap.Parsed, depth: number): Record<string, unknown> {
    const own = new Map<string, unknown>();
    const merged = new Map<string, unknown>();
    for (const pair of node.items) {
      if (!isScalar(pair.key) && !isAlias(pair.key)) {
        throw templateErrorAt(this.piece, node.range[0]) ?? errorAt(this.place(node), 'manifest_complex_key');
      }
      const key = String(this.of(pair.key, depth + 1));
      const value = this.of(pair.value, depth + 1);
      if (key === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') {
        for (const source of [value].flat()) {
          if (!isObject(source)) throw errorAt(this.place(pair.key), 'manifest_bad_merge');
          for (const [name, member] of Object.entries(source))
            if (!merged.has(name)) merged.set(name, member);
        }
        continue;
      }
      if (own.has(key) && !this.expanding) this.repeated(pair.key, key, depth);
      own.set(key, value);
    }
    return Object.fromEntries([...merged, ...own]);
  }

  /** kubectl takes the later value, and charts rely on that; but a second `kind` is a second object. */
  private repeated(node: ParsedNode, key: string, depth: number): void {
    if (depth === 1 && ['apiVersion', 'kind', 'metadata', 'items'].includes(key)) {
      throw errorAt(this.place(node), 'manifest_missing_separator', { key });
    }
    this.reading.note('manifest_repeated_key', () => this.place(node), { key: excerpt(key) });
  }

  private place(node: ParsedNode): Place {
    return placeAt(this.piece, node.range[0]);
  }
}
