import { Mirror } from './mirror';
import { pod } from '@taintdeck/kube/records.test-kit';
import { shardRecords } from './shard-text';

it('appends a row’s texts in the order of its changes, when two saves overlap', async () => {
  const mirror = new Mirror();
  const stored = new Map();
  const journal = {
    append({ shards }) {
      for (const { text } of shards)
        for (const { name, ready } of shardRecords(text)) stored.set(name, ready);
    },
    flushed: () => Promise.resolve(),
  };
  const onOwnNode = (index, ready) => pod(`p-${index}`, { nodeName: `n-${index}` }, { ready });
  for (let index = 0; index < 1000; index++) mirror.put(onOwnNode(index, false));

  const first = mirror.writeBehind(journal);
  await new Promise(setImmediate);
  mirror.put(onOwnNode(0, true));
  await mirror.writeBehind(journal);
  expect(stored.size).toBe(1000);
  await first;
  expect(stored.get('p-0')).toBe(true);
});
