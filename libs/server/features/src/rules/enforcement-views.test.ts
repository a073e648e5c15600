import { EnforcementViews } from './enforcement-views';

it('says that a rule cannot act in a cluster that is down, or was replaced behind its address', async () => {
  const none = { findMany: async () => [] };
  const views = Reflect.construct(EnforcementViews, [
    { prisma: { ruleException: none } },
    {},
    { flags: { readOnly: true } },
  ]);
  const clusters = [
    { name: 'well', status: 'live', replaced: false },
    { name: 'down', status: 'unreachable', replaced: false },
    { name: 'other', status: 'live', replaced: true },
  ].map((cluster) => ({ ...cluster, id: cluster.name, labels: {} }));
  const rule = { name: 'gpu', carry: 'gpu:NoSchedule' };
  const view = await views.of(
    { principalId: 'ann' },
    rule,
    { writers: ['ann'], approval: null },
    clusters,
    [],
  );
  expect(view.notLive).toEqual(['down', 'other']);
});
