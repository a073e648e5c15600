import protobuf from 'protobufjs/minimal';

export const field = (number: number, ...parts) =>
  protobuf.Writer.create()
    .uint32((number << 3) | 2)
    .bytes(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .finish();

export const envelope = (kind: string, ...parts) =>
  Buffer.concat([Buffer.from('k8s\0'), field(1, field(2, kind)), field(2, ...parts)]);
