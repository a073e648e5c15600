import fc from 'fast-check';
import { watchEvents } from './events';

const line = (type, version) =>
  `${JSON.stringify({ type, object: { metadata: { name: '网', resourceVersion: version } } })}\n`;

async function watch(chunks) {
  const transport = {
    open: async () => chunks,
    parse: JSON.parse,
    notKubernetes: () => new Error('not Kubernetes'),
    refusal: (status, { message }, wait) => new Error(`${status} ${message} ${wait}`),
  };
  const events = [];
  for await (const { type, version, object } of watchEvents(transport, 'Pod', { after: '1', seconds: 1 }))
    events.push(`${type} ${version} ${object.metadata.name}`);
  return events;
}

it('reads events wherever the chunks are cut', async () => {
  const bytes = Buffer.from(line('ADDED', '2') + line('DELETED', '3'));
  const cuts = fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }));
  const property = fc.asyncProperty(cuts, async (places) => {
    const starts = [0, ...places.sort((a, b) => a - b)];
    const chunks = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
    expect(await watch(chunks)).toEqual(['put 2 网', 'delete 3 网']);
  });
  await fc.assert(property, { seed: 8 });
});

it('throws an error that comes as an event', async () => {
  const object = { message: 'wait', details: { retryAfterSeconds: 7 }, code: 429 };
  const event = Buffer.from(`${JSON.stringify({ type: 'ERROR', object })}\n`);
  await expect(watch([event])).rejects.toThrow('429 wait 7');
});

it('does not wait for an event that is longer than any object', async () => {
  await expect(watch([Buffer.alloc(2 ** 25 + 1, 'x')])).rejects.toThrow('not Kubernetes');
});
