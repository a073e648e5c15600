import fc from 'fast-check';
import { envelope, field, integerField } from '../protobuf/wire.test-kit';
import { watchEvents } from './events';

function frame(type, object) {
  const event = Buffer.concat([field(1, type), field(2, field(1, object))]);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(event.length);
  return Buffer.concat([length, event]);
}

const pod = (version, ...toleration) =>
  envelope(
    'Pod',
    field(1, field(1, '网'), field(6, version)),
    field(2, field(22, field(1, 'a'), ...toleration)),
  );
const line = (type, version) =>
  `${JSON.stringify({ type, object: { metadata: { name: '网', resourceVersion: version } } })}\n`;

/** `answer` gives the chunks for a request. */
async function watch(answer) {
  const transport = {
    open: async (call) => answer(call),
    parse: JSON.parse,
    notKubernetes: () => new Error('not Kubernetes'),
    refusal: (status, { message }, wait) => new Error(`${status} ${message} ${wait}`),
  };
  const events = [];
  for await (const { type, version, object } of watchEvents(transport, 'Pod', { after: '1', seconds: 1 }))
    events.push(`${type} ${version} ${object.metadata.name}`);
  return events;
}

it.each([
  ['protobuf', Buffer.concat([frame('ADDED', pod('2')), frame('DELETED', pod('3'))])],
  ['JSON, from a server that has no protobuf', Buffer.from(line('ADDED', '2') + line('DELETED', '3'))],
])('reads events in %s, wherever the chunks are cut', async (_format, bytes) => {
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }));
  const property = fc.asyncProperty(cuts, async (places) => {
    const starts = [0, ...places.sort((a, b) => a - b)];
    const chunks = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
    expect(await watch(() => chunks)).toEqual(['put 2 网', 'delete 3 网']);
  });
  await fc.assert(property, { seed: 8 });
});

it('goes on in JSON from the event whose toleration has a field from a newer Kubernetes', async () => {
  const events = await watch(({ accept, query }) =>
    accept
      ? [frame('ADDED', pod('2')), frame('MODIFIED', pod('3', field(6, 'true'))), frame('DELETED', pod('4'))]
      : [Buffer.from(line('MODIFIED', String(Number(query.resourceVersion) + 1)))],
  );
  expect(events).toEqual(['put 2 网', 'put 3 网']);
});

it('throws an error that comes as an event', async () => {
  const status = envelope('Status', field(3, 'wait'), field(5, integerField(5, 7)), integerField(6, 429));
  await expect(watch(() => [frame('ERROR', status)])).rejects.toThrow('429 wait 7');
});

it('does not wait for a frame that is longer than any object', async () => {
  await expect(watch(() => [Buffer.from([2, 255, 255, 255])])).rejects.toThrow('not Kubernetes');
});
