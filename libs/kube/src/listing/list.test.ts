import { envelope, field } from '../protobuf/wire.test-kit';
import { Interner } from '../records';
import { listAll } from './list';

const podList = (toleration) =>
  envelope(
    'PodList',
    field(1, field(2, '7')),
    field(2, field(1, field(1, 'web')), field(2, field(22, ...toleration))),
  );

/** No Kubernetes has a sixth field in a toleration yet, so no real one can send it. */
function listFrom(inProtobuf) {
  const items = [{ metadata: { name: 'web' }, spec: { tolerations: [{ key: 'a', expression: 'true' }] } }];
  const inJson = Buffer.from(JSON.stringify({ metadata: { resourceVersion: '8' }, items }));
  const transport = { bytes: async ({ accept }) => (accept ? inProtobuf : inJson), parse: JSON.parse };
  return listAll(transport, 'Pod', new Interner(), {});
}

it('reads pods from protobuf', async () => {
  expect(await listFrom(podList([field(1, 'a')]))).toMatchObject({
    version: '7',
    records: [{ name: 'web', spec: { tolerations: [{ key: 'a' }] } }],
  });
});

it('asks for JSON when a toleration has a field from a newer Kubernetes', async () => {
  const { records } = await listFrom(podList([field(1, 'a'), field(6, 'true')]));
  expect(records[0].spec.tolerations).toEqual([{ key: 'a', expression: 'true' }]);
});

it('takes no part of a page that was cut short for the whole', async () => {
  const whole = podList([field(1, 'a')]);
  for (let length = 4; length < whole.length; length++)
    expect((await listFrom(whole.subarray(0, length))).version).toBe('8');
});
