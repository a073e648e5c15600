import * as lab from '@taintdeck/lab';

const { eventually, node } = lab;
let plane, postgres, proxy, server;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([lab.startControlPlane(), lab.startPostgres()]);
  proxy = await lab.startFaultProxy(plane.port);
  for (const name of ['busy', 'troubled', 'evicting']) await plane.create(node(name));
  server = await lab.startTaintdeck({ databaseUrl: await postgres.createDatabase() });
  await server.call('POST', '/clusters', {
    name: 'eu',
    kubeconfig: plane.kubeconfigFor({ server: proxy.url }),
  });
  await server.untilLive('eu');
});

afterAll(async () => {
  await server?.stop();
  await Promise.all([proxy?.stop(), plane?.stop(), postgres?.dispose()]);
});

const taints = (value, effect = 'NoSchedule') => [{ key: 'step', value: String(value), effect }];
const taint = (name, ...how) => plane.patch(`/api/v1/nodes/${name}`, { spec: { taints: taints(...how) } });
const recordsUpTo = (name, value) =>
  eventually(async () => {
    const page = await server.call('GET', `/changes?node=${name}&type=taints&limit=1000`);
    expect(page.items[0].after).toEqual(taints(value));
    expect(page.nextCursor).toBeNull();
    return page.items.reverse();
  });

it('gives 1,000 rapid changes exactly 1,000 records in order, and the state at the instant of each', async () => {
  const held = [];
  for (let value = 0; value < 1000; value++) held.push((await taint('busy', value)).spec.taints);
  const records = await recordsUpTo('busy', 999);
  expect(records.map(({ after }) => after)).toEqual(held);
  expect(records.map(({ before }) => before)).toEqual([[], ...held.slice(0, -1)]);
  const shown = [];
  for (const { at } of records)
    shown.push((await server.call('GET', `/nodes?cluster=eu&at=${at}`)).items[0].taints);
  expect(shown).toEqual(held);
}, 400_000);

describe('no duplicate and no unmarked hole', () => {
  const writtenAt = [];
  const write = async () => {
    for (let count = 0; count < 10; count++) {
      const began = Date.now();
      await taint('troubled', writtenAt.length);
      writtenAt.push({ began, ended: Date.now() });
    }
  };

  it.each([
    ['a lost watch', () => proxy.refuse(), () => proxy.heal()],
    ['a Postgres outage', () => postgres.stop(), () => postgres.start()],
    ['a kill -9', () => server.stop('SIGKILL'), async () => (server = await server.startAgain())],
    ['an API server restart', () => proxy.refuse(), () => plane.restartApiServer().then(() => proxy.heal())],
  ])('is left by %s', async (_name, fail, recover) => {
    for (const step of [write, fail, write, recover, write]) await step();
    const records = await recordsUpTo('troubled', writtenAt.length - 1);
    expect(records.slice(1).map(({ before }) => before)).toEqual(
      records.slice(0, -1).map(({ after }) => after),
    );
    const values = records.map(({ after }) => Number(after[0].value));
    expect(values).toEqual([...new Set(values)].sort((a, b) => a - b));
    await eventually(async () => {
      const { items: gaps } = await server.call('GET', '/changes?type=gap');
      const isMarked = ({ began, ended }) =>
        gaps.some(({ earliestAt, at }) => Date.parse(earliestAt) <= ended && began <= Date.parse(at));
      expect(writtenAt.filter((time, value) => !values.includes(value) && !isMarked(time))).toEqual([]);
    });
    expect(await server.call('POST', '/history/verify')).toMatchObject({ intact: true });
  });
});

it('keeps with a taint change the pods that it evicted', async () => {
  await plane.create(lab.pod('evicted', { nodeName: 'evicting' }));
  await plane.create(lab.pod('tolerant', { nodeName: 'evicting', tolerations: [{ operator: 'Exists' }] }));
  await eventually(async () =>
    expect(await server.call('GET', '/clusters/eu')).toMatchObject({ status: 'live', podCount: 2 }),
  );
  await taint('evicting', 1, 'NoExecute');
  await eventually(
    async () =>
      expect((await server.call('GET', '/changes?node=evicting&type=taints')).items).toMatchObject([
        { evicted: [{ namespace: 'default', name: 'evicted' }] },
      ]),
    { timeoutMs: 120_000 },
  );
});
