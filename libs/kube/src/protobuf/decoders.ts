import type { Reader } from 'protobufjs/minimal';

/** Reads one protobuf value, and gives it as Kubernetes' JSON would have it. */
export type Decoder<Value = unknown> = (reader: Reader) => Value;

type Message = Record<string, unknown>;

/** A field's number, and how it is read. A `list` or a `map` comes as one field that repeats. */
type Field = readonly [number: number, decode: Decoder, repeats?: 'list' | 'map'];

export const string: Decoder<string> = (reader) => reader.string();
export const boolean: Decoder<boolean> = (reader) => reader.bool();
export const integer: Decoder<number> = (reader) => {
  const { high, low } = reader.int64();
  return high * 2 ** 32 + (low >>> 0);
};

/** For a message of which only its presence matters. */
export const present: Decoder<Message> = (reader) => {
  reader.skip(reader.uint32());
  return {};
};

/** Skips every field that is not named, after showing its number to `onOther`. */
export function message(
  fields: Readonly<Record<string, Field>>,
  onOther?: (into: Message, number: number) => void,
): Decoder<Message> {
  const byNumber: ({ name: string; decode: Decoder; repeats: Field[2] } | undefined)[] = [];
  for (const [name, [number, decode, repeats]] of Object.entries(fields))
    byNumber[number] = { name, decode, repeats };

  return (reader) => {
    const into: Message = {};
    for (const end = reader.uint32() + reader.pos; reader.pos < end;) {
      const tag = reader.uint32();
      const field = byNumber[tag >>> 3];
      if (!field) {
        onOther?.(into, tag >>> 3);
        reader.skipType(tag & 7);
      } else if (field.repeats === 'list') {
        ((into[field.name] ??= []) as unknown[]).push(field.decode(reader));
      } else if (field.repeats === 'map') {
        const { key = '', value } = field.decode(reader) as { key?: string; value?: unknown };
        ((into[field.name] ??= {}) as Message)[key] = value;
      } else into[field.name] = field.decode(reader);
    }
    return into;
  };
}

export function mapOf(number: number, value: Decoder): Field {
  return [number, message({ key: [1, string], value: [2, value] }), 'map'];
}

/** A map of strings in which only one key's value is read. The others can be large, and are merely present. */
export function someOf(number: number, ...wanted: string[]): Field {
  const entry: Decoder<Message> = (reader) => {
    const end = reader.uint32() + reader.pos;
    reader.uint32();
    const key = reader.string();
    let value = '';
    if (wanted.includes(key) && reader.pos < end) {
      reader.uint32();
      value = reader.string();
    }
    reader.pos = end;
    return { key, value };
  };
  return [number, entry, 'map'];
}

const wrappedText = message({ text: [1, string] });
export const quantity: Decoder = (reader) => wrappedText(reader).text;

const timestamp = message({ seconds: [1, integer] });
export const time: Decoder<string | null> = (reader) => {
  const { seconds } = timestamp(reader);
  return typeof seconds === 'number' ? `${new Date(seconds * 1000).toISOString().slice(0, 19)}Z` : null;
};
