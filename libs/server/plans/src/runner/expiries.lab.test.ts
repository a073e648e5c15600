import { deployment, eventually, node, pod } from '@taintdeck/lab';
import { mint, outcomeOf } from '@taintdeck/lab/people.test-kit';
import { addPool, codesOf, inSeconds, plansOn, setTaints, tainting, taintsOn } from '../plans.test-kit';
import { both, startTwoClusters } from './two-clusters.test-kit';

let plane, far, proxy, server, stopClusters;
const plans = plansOn(() => server);

beforeAll(async () => ({ plane, far, proxy, server, stopClusters } = await startTwoClusters()));
afterAll(async () => {
  await server?.stop();
  await stopClusters?.();
});

describe('an expiry', () => {
  const expiring = (pool, spec, edit?) => tainting(pool, spec, { expiresAt: inSeconds(3600) }, edit);
  const bringForward = (id) => eventually(() => plans.do(id, 'extend', { expiresAt: inSeconds(1) }));
  const reversalOf = async (id) => (await plans.until(id, { expiry: { status: 'started' } })).expiry.planId;

  it('refuses another plan on the same key and effect, offering to extend, until a revert cancels it', async () => {
    await addPool(plane, 'window');
    const earlier = await plans.create(tainting('window', 'repair:NoSchedule'));
    const { id } = await plans.run(expiring('window', 'repair:NoSchedule'));

    const refused = await plans.ask(expiring('window', 'repair:NoSchedule'));
    expect(refused.body).toMatchObject({ status: 409, code: 'expiry_pending', params: { planId: id } });
    expect(outcomeOf(await plans.act(earlier.id, 'apply'))).toBe('409 expiry_pending');
    expect(outcomeOf(await plans.ask(tainting('window', 'repair-')))).toBe('409 expiry_pending');
    expect(outcomeOf(await plans.ask(tainting('window', 'repair:PreferNoSchedule')))).toBe('201');
    const expiresAt = inSeconds(7200);
    const extended = await server.call('POST', refused.body.details.extend.replace('/api/v1', ''), {
      expiresAt,
    });
    expect(extended).toMatchObject({ id, expiresAt, expiry: { status: 'scheduled' } });

    await plans.revert(id);
    expect((await plans.get(id)).expiry.status).toBe('cancelled');
    expect(outcomeOf(await plans.ask(tainting('window', 'repair:NoSchedule')))).toBe('201');
  });

  it('leaves out the change to the pool that would make a taint last, as a revert does', async () => {
    await plane.create(
      node('managed', { labels: { pool: 'managed', 'eks.amazonaws.com/nodegroup': 'managed' } }),
    );
    const lasting = await plans.run(tainting('managed', 'team:NoSchedule'));
    expect(lasting.snippets).toMatchObject([{ purpose: 'pool', platform: 'EKS' }]);
    const passing = expiring('managed', 'repair:NoSchedule');
    const others = [
      await server.call('POST', '/plans/preview', passing),
      await plans.create(passing),
      await plans.do(lasting.id, 'revert'),
    ];
    expect(others.map(({ snippets }) => snippets)).toEqual([[], [], []]);
  });

  it('waits for a person if it would evict or strand anything', async () => {
    const [name] = await addPool(plane, 'opened', 1, ['closed:NoExecute']);
    const { id } = await plans.run(expiring('opened', 'closed-'));
    await plane.create(pod('guest', { nodeName: name }));
    await plane.create(deployment('settler', { nodeSelector: { pool: 'opened' } }));
    await bringForward(id);

    const waiting = await plans.get(await reversalOf(id));
    expect(waiting).toMatchObject({ status: 'awaiting_approval', impact: { evictions: [{ pod: 'guest' }] } });
    expect(codesOf(waiting.approvalReasons)).toEqual(['expiry_would_harm']);
    expect(await taintsOn(plane, name)).toEqual([]);
    for (const plan of [waiting, await plans.get(id)]) expect(plan.expiryProblem.code).toBe('expiry_waiting');
    await eventually(async () =>
      expect((await server.call('GET', '/findings?rule=overdue-expiry')).items).toMatchObject([
        { subject: { name }, reason: { code: 'expiry_waiting', params: { planId: id } } },
      ]),
    );
    await plans.apply(waiting.id);
    expect(await taintsOn(plane, name)).toEqual(['closed:NoExecute']);
  });

  it('goes ahead in the clusters that answer, and in a silent one when it is back', async () => {
    const [[name]] = await Promise.all([addPool(plane, 'silent'), addPool(far, 'silent')]);
    const { id } = await plans.run(expiring('silent', 'repair:NoSchedule', both));
    proxy.stall();
    await bringForward(id);
    const reversal = await reversalOf(id);
    const { impact } = await plans.until(reversal, {
      status: 'applying',
      progress: { applied: 1, pending: 1 },
    });
    expect(impact.unknown).toMatchObject([{ cluster: 'far', reason: { code: 'cluster_not_fresh' } }]);
    expect(await taintsOn(plane, name)).toEqual([]);

    await proxy.heal();
    expect((await plans.ended(reversal)).status).toBe('applied');
    expect(await taintsOn(far, name)).toEqual([]);
  });

  it('outlasts its author’s rights, a kill and a spell of --read-only, in which nothing is written', async () => {
    const [name] = await addPool(plane, 'night');
    const author = await mint(server, 'night-shift', [{ role: 'editor' }]);
    const { id } = await plans.run(expiring('night', 'repair:NoSchedule'), author);
    const waiting = await plans.create(tainting('night', 'other:NoSchedule'));
    await server.call('DELETE', `/tokens/${author.id}`);
    await setTaints(plane, name, 'repair:NoSchedule', 'colleague:NoSchedule');
    await server.stop('SIGKILL');

    server = await server.startAgain({ flags: ['--read-only'] });
    await server.untilLive('lab');
    const { expiresAt } = await bringForward(id);
    await eventually(() => Date.now() > Date.parse(expiresAt) + 1500);
    const replies = [
      await plans.act(waiting.id, 'apply'),
      await plans.act(id, 'revert'),
      await plans.ask(tainting('night', 'more:NoSchedule')),
    ];
    expect(replies.map(outcomeOf)).toEqual(Array(3).fill('403 read_only'));
    expect(await taintsOn(plane, name)).toEqual(['colleague:NoSchedule', 'repair:NoSchedule']);
    await server.stop();

    server = await server.startAgain({ flags: [] });
    const reversal = await plans.ended(await reversalOf(id));
    expect(reversal).toMatchObject({ status: 'applied', origin: 'expiry', sourcePlanId: id });
    expect(await taintsOn(plane, name)).toEqual(['colleague:NoSchedule']);
    expect((await plans.changesOf(name))[0]).toMatchObject({
      planId: reversal.id,
      actor: { type: 'system' },
    });
  });
});
