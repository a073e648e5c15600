import { ApiClient, apiPrefix, exportMatrix, getMatrix, hasBody, operations } from '@taintdeck/contract';
import {
  deployment,
  eventually,
  markRunning,
  node,
  pod,
  runTaintdeck,
  serverToken,
  borrowControlPlane,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { join, mint } from '@taintdeck/lab/people.test-kit';
import { transportsOf } from '@taintdeck/lab/transports.test-kit';
import { readerOf } from './reader.test-kit';

let plane;
let postgres;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
});

afterAll(() => Promise.all([plane?.stop(), postgres?.dispose()]));

const reason = '=HYPERLINK("x") 专用节点';
const broken = { key: 'broken', effect: 'NoExecute' };
const team = { key: 'team', value: 'ml', effect: 'NoSchedule' };
const rebooting = { key: 'UpdateInProgress', effect: 'PreferNoSchedule' };

describe.each(['embedded', 'postgres'])('reading history from the %s database', (database) => {
  const [gpu1, gpu2, spot, web] = ['gpu-1', 'gpu-2', 'spot-1', 'web'].map((name) => `${database}-${name}`);
  const pool = `${database}-gpu`;
  let server;
  let planId;
  let eviction;
  let shopAuditor;
  let meanwhile;

  const { get, changes, tokenFor, cli, upload } = readerOf(() => server);
  const names = async (query, token) => (await changes(query, token)).map(({ subject }) => subject.name);
  const pathOf = (operation, params) => new ApiClient().urlOf(operation, params).slice(apiPrefix.length);

  beforeAll(async () => {
    for (const name of [gpu1, gpu2, spot]) {
      await plane.create(node(name, { labels: { pool: name === spot ? `${database}-spot` : pool } }));
      await eventually(async () => !(await plane.get(`/api/v1/nodes/${name}`)).spec.taints);
    }
    for (const namespace of ['shop', 'bank']) {
      await plane.create(deployment(web, { namespace, replicas: 0 }));
      await markRunning(plane, await plane.create(pod(`${database}-pod`, { namespace, nodeName: gpu1 })));
    }
    server = await startTaintdeck({
      databaseUrl: database === 'postgres' ? await postgres.createDatabase() : undefined,
      kubeconfigs: [`eu=${plane.kubeconfigPath}`],
    });
    await server.untilLive('eu');
    shopAuditor = await tokenFor('shop-auditor', { role: 'auditor', clusters: ['eu'], namespaces: ['shop'] });

    ({ id: planId } = await server.call('POST', '/plans', {
      reason,
      taints: [{ clusters: ['eu'], selector: `pool=${pool}`, specs: ['team=ml:NoSchedule'] }],
    }));
    await server.call('POST', `/plans/${planId}/apply`);
    await eventually(async () => (await changes(`planId=${planId}`)).length === 2);
    await plane.kubectl('taint', 'node', gpu1, 'broken:NoExecute');
    for (const taints of [[rebooting], [], [rebooting], []])
      await plane.patch(`/api/v1/nodes/${spot}`, { spec: { taints } });
    for (const namespace of ['shop', 'bank']) {
      const spec = { template: { spec: { tolerations: [team] } } };
      await plane.patch(`/apis/apps/v1/namespaces/${namespace}/deployments/${web}`, { spec });
    }
    await eventually(async () => {
      [eviction] = await changes('key=broken');
      return eviction?.evictedCount === 2 && (await changes('')).length === 10;
    });
  });

  afterAll(() => server?.stop());

  it('says what changed on a pool, who did it, and what it evicted', async () => {
    expect((await get(`/history/entries?pool=${pool}`)).items).toMatchObject([
      {
        fold: null,
        evictedCount: 2,
        change: { before: [team], actor: { type: 'external', name: null }, fieldManager: 'kubectl-taint' },
      },
      {
        fold: 'plan',
        changeCount: 2,
        subjectCount: 2,
        pools: [pool],
        keys: ['team'],
        change: { planId, reason, actor: { name: 'admin-token' } },
      },
    ]);
    expect(eviction.evicted.map(({ namespace }) => namespace).sort()).toEqual(['bank', 'shop']);
    expect(await get(`/changes/${eviction.id}`)).toEqual(eviction);
  });

  it('filters by each field', async () => {
    expect(await names(`node=${gpu2}`)).toEqual([gpu2]);
    expect(await names(`kind=Deployment&namespace=bank&name=${web}`)).toEqual([web]);
    expect((await names('key=team')).sort()).toEqual([gpu1, gpu2, web, web]);
    expect((await names('key=t*m')).sort()).toEqual([gpu1, gpu2, web, web]);
    expect(await names('key=*ken')).toEqual([gpu1]);
    expect(await names('key=t_*')).toEqual([]);
    expect(await names('key=%25*')).toEqual([]);
    expect(await names('namespace=ba*')).toEqual([web]);
    expect(await names('node=*-gpu-2&pool=*-gpu')).toEqual([gpu2]);
    expect(await names('effect=NoExecute')).toEqual([gpu1]);
    expect((await names('actor=admin-token')).sort()).toEqual([gpu1, gpu2]);
    expect(await names('actor=kubectl-taint')).toEqual([]);
    expect(await names('source=system')).toEqual(['eu']);
    expect(await names(`pool=${pool}&since=${eviction.at}&until=${eviction.at}`)).toEqual([gpu1]);
    expect(await names('type=evictions')).toEqual([]);
    const reversed = await server.request('GET', `/changes?since=${eviction.at}&until=2020-01-01T00:00:00Z`);
    expect(reversed.body).toMatchObject({ status: 400, code: 'time_range_reversed' });
  });

  it('pages by key and by effect without losing a change', async () => {
    const found = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await get(`/changes?cluster=eu&key=team&effect=NoSchedule&limit=1&cursor=${cursor}`);
      found.push(...page.items);
      cursor = page.nextCursor;
    }
    expect(found).toHaveLength(4);
    expect(found).toEqual(await changes('key=team'));
  });

  it('refuses an instant outside the years 1 to 9999', async () => {
    const statusOf = async (query) => (await server.request('GET', `/changes?${query}`)).status;
    const cursor = Buffer.from(JSON.stringify(['0000-01-01T00:00:00Z', 1, 'a'])).toString('base64url');
    for (const query of ['since=0000-01-01T00:00:00Z', 'until=9999-12-31T23:00:00-02:00', `cursor=${cursor}`])
      expect([query, await statusOf(query)]).toEqual([query, 400]);
    expect(await statusOf('since=0001-01-01T00:00:00Z&until=9999-12-31T23:59:59Z')).toBe(200);
  });

  it('folds flapping system taints, and pages entries without losing or repeating a change', async () => {
    expect((await get(`/history/entries?node=${spot}`)).items).toMatchObject([
      { fold: 'flapping', changeCount: 4 },
    ]);
    let total = 0;
    for (let cursor = ''; cursor !== null;) {
      const page = await get(`/history/entries?cluster=eu&limit=1&cursor=${cursor}`);
      total += page.items[0].changeCount;
      cursor = page.nextCursor;
    }
    expect(total).toBe(10);
  });

  it('draws a band from the change that added its taint', async () => {
    const byPool = await get(`/history/timeline?pool=${pool}`);
    expect(byPool.lanes).toMatchObject([{ pool, node: null, nodeCount: 2, bandCount: 2 }]);
    const [ofBroken, ofTeam] = byPool.lanes[0].bands;
    expect(ofBroken).toEqual({ taint: broken, spans: [{ from: eviction.at, to: byPool.to, nodeCount: 1 }] });
    expect(ofTeam.spans.at(-1)).toMatchObject({ to: byPool.to, nodeCount: 2 });
    const byNode = await get(`/history/timeline?key=broken&lanes=node`);
    expect(byNode.lanes).toMatchObject([
      { node: gpu1, bands: [{ taint: broken }], marks: [{ changeId: eviction.id, evictedCount: 2 }] },
    ]);
  });

  it('draws the bands of every key that fits a pattern', async () => {
    expect((await get(`/history/timeline?key=bro*`)).lanes).toMatchObject([{ bands: [{ taint: broken }] }]);
  });

  it('refuses to show or compare the future', async () => {
    const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
    for (const path of [
      '/history/compare?left=eu&leftAt=',
      '/history/compare?left=eu&rightAt=',
      '/nodes?at=',
    ])
      expect((await server.request('GET', path + tomorrow)).body).toMatchObject({
        status: 400,
        code: 'instant_in_future',
      });
  });

  it('compares two instants', async () => {
    const before = new Date(Date.parse(eviction.at) - 1).toISOString();
    const { items } = await get(`/history/compare?left=eu&leftAt=${before}`);
    expect(items).toMatchObject([
      {
        subject: { name: gpu1 },
        left: { taints: [team] },
        right: { taints: expect.arrayContaining([broken]) },
      },
      { subject: { namespace: 'bank' }, left: { tolerations: [] }, right: { tolerations: [team] } },
      { subject: { namespace: 'shop' } },
    ]);
  });

  it('compares two clusters pool by pool, whatever their nodes are called', async () => {
    const inPool = (name, ...taints) => node(name, { labels: { pool: name.split('-')[0] }, taints });
    await upload('a', inPool('same-1', team), inPool('gpu-1', team), inPool('gpu-2', team), inPool('old-1'));
    await upload('b', inPool('same-9', team, rebooting), inPool('gpu-8', team), inPool('gpu-9'));
    expect((await get('/history/compare?left=a&right=b')).items).toMatchObject([
      {
        subject: { kind: 'Pool', name: 'gpu' },
        left: { taints: [team] },
        right: { taints: [], partialTaints: [team] },
      },
      { subject: { name: 'old' }, right: null },
    ]);
  });

  it('keeps every view to the namespaces and clusters that the reader may see', async () => {
    const [hidden] = await changes('namespace=bank');
    const [{ at: start }] = await changes('type=baseline');
    for (const path of [
      '/changes',
      `/changes/${eviction.id}`,
      '/history/entries',
      '/changes/export',
      `/history/compare?left=eu&leftAt=${start}`,
    ]) {
      const { text } = await server.request('GET', path, undefined, { token: shopAuditor });
      expect([path, text.includes('shop'), text.includes('bank')]).toEqual([path, true, false]);
    }
    const { marks } = await get('/history/timeline', shopAuditor);
    const sumOf = (field) => marks.reduce((sum, mark) => sum + mark[field], 0);
    expect([sumOf('changeCount'), sumOf('evictedCount')]).toEqual([8, 1]);

    const elsewhere = await tokenFor('elsewhere', { role: 'viewer', clusters: ['us'] });
    const statusOf = async (path, token) => (await server.request('GET', path, undefined, { token })).status;
    expect(await statusOf(`/changes/${hidden.id}`, shopAuditor)).toBe(404);
    expect(await statusOf(`/changes/${eviction.id}`, elsewhere)).toBe(404);
    expect(await statusOf('/history/compare?left=eu', elsewhere)).toBe(404);
    expect(await statusOf('/changes/export', elsewhere)).toBe(403);
    expect(await get('/history/timeline', elsewhere)).toMatchObject({ marks: [], lanes: [] });
  });

  it('exports more than one batch, with text as text', async () => {
    const many = (taints) => Array.from({ length: 600 }, (_, index) => node(`n-${index}`, { taints }));
    await upload('many', ...many([]));
    await upload('many', ...many([team]));
    const lines = (await cli('export', '--cluster', 'many', '--key', 'team', '--format', 'jsonl')).stdout
      .trimEnd()
      .split('\n');
    expect([lines.length, new Set(lines.map((line) => JSON.parse(line).subject.name)).size]).toEqual([
      600, 600,
    ]);

    const { stdout } = await cli('export', '--plan', planId);
    expect(stdout).toMatch(/^\uFEFFid,at,/);
    expect(stdout).toContain(`,"'=HYPERLINK(""x"") 专用节点",`);
    expect((await get('/access-log?action=history.exported&actor=admin-token')).items).toMatchObject([
      { details: { format: 'csv', filter: { planId } } },
      { details: { format: 'jsonl', filter: { clusters: ['many'], key: 'team' } } },
    ]);
  });

  it('logs the filter of the other exports too', async () => {
    await server.request('GET', '/access-log/export?action=token');
    await server.request('GET', pathOf(exportMatrix, { cluster: 'eu', search: 'web' }));
    expect((await get('/access-log?search=.exported&limit=2')).items).toMatchObject([
      { action: 'matrix.exported', cluster: 'eu', details: { filter: { search: 'web' } } },
      { action: 'access-log.exported', details: { filter: { action: 'token' } } },
    ]);
  });

  it('exports what the screen shows, to an auditor of one namespace who may view the rest', async () => {
    const grants = [
      { role: 'auditor', clusters: ['eu'], namespaces: ['shop'] },
      { role: 'viewer', clusters: ['eu', 'a'] },
    ];
    const { token } = await mint(server, 'scoped', grants);
    const { text } = await server.request('GET', '/changes/export?format=jsonl', undefined, { token });
    const shown = (await get('/changes', token)).items;
    expect(shown).toHaveLength(11);
    expect(
      text
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(shown);
  });

  it('lists changes in a terminal', async () => {
    const { stdout } = await cli('--pool', pool, '--since', '1h', '--effect', 'NoExecute');
    expect(stdout).toMatch(/\+broken:NoExecute +\(outside\) +evicted 2 pods; field manager kubectl-taint\n$/);
    expect(await cli('--since', 'yesterday')).toMatchObject({ status: 2, stdout: '' });
  });

  it('names the user of a later audit event, and finds the change by that name', async () => {
    const { url, token } = await server.call('POST', '/clusters/eu/audit-webhook');
    const responseObject = await plane.patch(`/api/v1/nodes/${spot}`, { spec: { taints: [team] } });
    await eventually(async () => (await names(`node=${spot}&key=team`)).length === 1);
    const event = {
      auditID: 'one',
      stage: 'ResponseComplete',
      verb: 'patch',
      user: { username: 'dana' },
      objectRef: { resource: 'nodes' },
      responseStatus: { code: 200 },
      responseObject,
      requestReceivedTimestamp: (await changes(`node=${spot}`))[0].at,
    };
    await server.call(
      'POST',
      url.split('/api/v1')[1],
      { apiVersion: 'audit.k8s.io/v1', kind: 'EventList', items: [event] },
      { token },
    );
    await eventually(async () => (await names('actor=dana')).length > 0);
    expect(await changes('actor=dana')).toMatchObject([
      {
        type: 'taints',
        after: [team],
        actor: { type: 'external', name: 'dana' },
        audit: { uncertain: false },
      },
    ]);
  });

  it('says that it does not know what a taint between two snapshots evicted', async () => {
    for (const taints of [[], [team], [team, broken]]) await upload('files', node('n', { taints }));
    expect((await get('/changes?cluster=files&type=taints')).items).toMatchObject([
      { evictionsUnknown: true, evictedCount: 0 },
      { evictionsUnknown: false },
    ]);
    expect((await cli('--cluster', 'files')).stdout).toContain('evictions unknown');
    expect(eviction.evictionsUnknown).toBe(false);
  });

  it('shows a gap, and what may have happened in it, in a range that ends inside it', async () => {
    // A gap begins at the last contact, which is made every few seconds.
    await eventually(async () => (await get('/clusters/eu')).observedAt > eviction.at);
    await server.stop();
    meanwhile = new Date().toISOString();
    await plane.patch(`/api/v1/nodes/${gpu2}`, { spec: { taints: [] } });
    server = await server.startAgain();
    await server.untilLive('eu');
    const range = `pool=${pool}&since=${meanwhile}&until=${meanwhile}`;
    await eventually(async () => (await changes(`${range}&withGaps=true`)).length === 2);
    expect((await names(`${range}&withGaps=true`)).sort()).toEqual(['eu', gpu2].sort());
    expect(await names(range)).toEqual([]);
    expect(await names(`${range}&withGaps=true&excludeType=gap`)).toEqual([gpu2]);
    const { stdout, stderr } = await cli('--cluster', 'eu', '--since', meanwhile, '--exclude-type', 'gap');
    expect([stdout.includes(gpu2), stdout.includes(' gap '), stderr.includes('1 gap')]).toEqual([
      true,
      false,
      true,
    ]);
    expect((await get(`/history/timeline?${range}`)).gaps).toMatchObject([
      { cluster: 'eu', changeId: expect.any(String) },
    ]);
  });

  it('says of every view of an instant in that gap that the cluster was not being watched', async () => {
    const { REST, GraphQL } = await transportsOf(server);
    const known = {
      cluster: 'eu',
      node: gpu1,
      kind: 'Deployment',
      namespace: 'shop',
      name: web,
      key: 'team',
      q: 'gpu',
    };
    const timed = operations.filter(({ name, params }) => 'at' in params.shape && name !== 'historyGaps');
    expect(timed.length).toBeGreaterThan(10);
    for (const operation of timed) {
      const needed = Object.entries(known).filter(
        ([name]) =>
          name === 'cluster' ||
          operation.params.shape[name]?.safeParse(undefined).data !== undefined ||
          operation.params.shape[name]?.safeParse(undefined).error,
      );
      const body = hasBody(operation)
        ? { kind: 'Deployment', namespace: 'shop', name: web, tolerations: [] }
        : undefined;
      const says = async (transport, at) => {
        const [{ id: group }] = (await get(pathOf(getMatrix, { cluster: 'eu', at }))).groups;
        const { outcome, text } = await transport(operation, {
          params: {
            ...Object.fromEntries(needed),
            ...(operation.params.shape.group?.safeParse(undefined).error && { group }),
            at,
          },
          body,
        });
        return `${operation.name} ${outcome} ${text.includes('eu was not being watched from')}`;
      };
      expect(await says(REST, meanwhile)).toBe(`${operation.name} ok true`);
      expect(await says(GraphQL, meanwhile)).toBe(`${operation.name} ok true`);
      expect(await says(REST, eviction.at)).toBe(`${operation.name} ok false`);
    }

    const [{ id, earliestAt, at }] = await changes('type=gap');
    const gaps = [{ cluster: 'eu', kind: null, from: earliestAt, to: at, changeId: id }];
    expect((await get(`/history/gaps?at=${meanwhile}`)).items).toMatchObject(gaps);
    expect(await get(`/history/compare?left=eu&leftAt=${meanwhile}`)).toMatchObject({ gaps });
    expect(await get(`/history/compare?left=eu&rightAt=${meanwhile}`)).toMatchObject({ gaps });
    expect(await get(`/history/compare?left=eu&leftAt=${earliestAt}&rightAt=${at}`)).not.toHaveProperty(
      'gaps',
    );
    expect(await get(`/changes?pool=${pool}&since=${meanwhile}`)).toMatchObject({ gaps });
    const elsewhere = await tokenFor('other', { role: 'viewer', clusters: ['a'] });
    expect(await get(`/nodes?at=${meanwhile}`, elsewhere)).not.toHaveProperty('gaps');

    const env = { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken };
    const commands = [
      ['nodes', '--at'],
      ['explain', `node/${gpu1}`, '--at'],
      ['history', '--since'],
    ];
    for (const words of commands) {
      const { stderr } = await runTaintdeck([...words, meanwhile, '--cluster', 'eu'], { env });
      expect(stderr).toContain('not being watched');
    }
  });

  it('records and compares selectors, and the labels that they read', async () => {
    const [{ at: before }] = await changes('');
    const spec = { template: { spec: { nodeSelector: { disk: 'ssd' } } } };
    await plane.patch(`/apis/apps/v1/namespaces/shop/deployments/${web}`, { spec });
    await eventually(async () => (await changes('type=selectors')).length > 0);
    await plane.patch(`/api/v1/nodes/${gpu2}`, { metadata: { labels: { heartbeat: '1' } } });
    await plane.kubectl('label', 'node', gpu2, 'disk=ssd', 'heartbeat=2', '--overwrite');
    await eventually(async () =>
      expect(await changes('type=labels&type=selectors')).toMatchObject([
        {
          type: 'labels',
          subject: { name: gpu2 },
          pool,
          after: { disk: 'ssd' },
          fieldManager: 'kubectl-label',
        },
        { type: 'selectors', before: { nodeSelector: {} }, after: { nodeSelector: { disk: 'ssd' } } },
      ]),
    );
    const { items } = await get(`/history/compare?left=eu&leftAt=${before}`);
    expect(items.map(({ left, right }) => [left.labels, right.labels, right.nodeSelector])).toEqual([
      [{}, { disk: 'ssd' }, {}],
      [{}, {}, { disk: 'ssd' }],
    ]);
    expect((await cli('--key', 'disk')).stdout).toMatch(/labels \+disk=ssd.*\n.*selectors \+disk=ssd/);
  });

  describe('of a drain that a token named like a user wrote, and that the user approved and applied', () => {
    const author = { type: 'token', name: 'ana', owner: 'bo' };
    const ana = { type: 'user', name: 'ana' };
    const editor = { role: 'editor', effects: ['PreferNoSchedule', 'NoSchedule', 'NoExecute'] };
    let drain;

    beforeAll(async () => {
      const approver = await join(server, 'ana', [editor, { role: 'approver' }]);
      const token = await mint(server, 'ana', [editor], await join(server, 'bo', [editor]));
      const edit = (spec, more) => ({
        reason: 'Kernel',
        taints: [{ clusters: ['eu'], nodes: [gpu2], specs: [spec] }],
        ...more,
      });
      const own = await server.call('POST', '/plans', edit('own:PreferNoSchedule'), token);
      await server.call('POST', `/plans/${own.id}/apply`, undefined, token);
      await server.call('POST', '/approval-rules', { name: 'Evictions', effects: ['NoExecute'] });
      await markRunning(
        plane,
        await plane.create(pod(`${database}-moved`, { namespace: 'shop', nodeName: gpu2 })),
      );
      drain = await server.call('POST', '/plans', edit('kernel:NoExecute', { strategy: 'drain' }), token);
      await server.call('POST', `/plans/${drain.id}/approve`, {}, approver);
      await server.call('POST', `/plans/${drain.id}/apply`, undefined, approver);
      await eventually(async () => (await get(`/plans/${drain.id}`)).status === 'applied');
    });

    it('names author, approver and applier, under the hash', async () => {
      const records = await changes(`planId=${drain.id}`);
      expect(records).toMatchObject(
        [0, 1].map(() => ({ author, actor: ana, approvedBy: ana, approver: 'ana' })),
      );
      expect(await get(`/plans/${drain.id}`)).toMatchObject({ author, appliedBy: ana });
      expect((await get(`/access-log?actorType=token&actor=ana`)).items[0].actor).toMatchObject(author);
      expect((await cli('show', records[0].id)).stdout).toContain(
        "written by bo's token ana\n  approved by ana",
      );
      expect((await cli('export', '--plan', drain.id)).stdout).toContain(
        ',,token,ana,bo,user,,false,,,,,\r\n',
      );
      expect(await server.call('POST', '/history/verify')).toMatchObject({ intact: true });
    });

    it('keeps the user and the token apart in a filter', async () => {
      const actors = async (path) => [...new Set((await get(path)).items.map(({ actor }) => actor.type))];
      expect(await actors('/changes?actor=ana')).toEqual(['user']);
      expect(await changes('actor=ana&source=token')).toMatchObject([{ actor: author }]);
      expect(await actors('/access-log?actor=ana')).toEqual(['user']);
      expect(await actors('/access-log?actor=ana&actorType=token')).toEqual(['token']);
    });

    it('has the pod that it moved', async () => {
      const evicted = (await changes(`planId=${drain.id}`)).flatMap((change) => change.evicted);
      expect(evicted).toMatchObject([{ namespace: 'shop', name: `${database}-moved` }]);
      const { text } = await server.request('GET', `/changes/export?planId=${drain.id}`);
      expect(text).toContain(`,1,shop/${database}-moved,`);
    });
  });

  describe('of a rolling plan, between whose batches other things changed', () => {
    const nodes = [1, 2, 3].map((index) => `${database}-rolled-${index}`);
    const other = `${database}-other`;
    let runId;
    let since;
    const entries = async (query, token?) =>
      (await get(`/history/entries?since=${since}&${query}`, token)).items;
    const mirrored = async () =>
      (await changes(`since=${since}&key=node.kubernetes.io/unschedulable&type=taints`)).length;

    /** As the node lifecycle controller does, which the lab does not run. */
    async function mirror(name, cordoned) {
      const path = `/api/v1/nodes/${name}`;
      await eventually(async () => Boolean((await plane.get(path)).spec.unschedulable) === cordoned);
      const taints = cordoned ? [{ key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' }] : null;
      await plane.patch(`${path}?fieldManager=kube-controller-manager`, { spec: { taints } });
    }

    beforeAll(async () => {
      for (const name of [...nodes, other]) await plane.create(node(name, { labels: { pool: 'rolled' } }));
      for (const namespace of ['shop', 'bank'])
        await markRunning(
          plane,
          await plane.create(pod(`${database}-rolled`, { namespace, nodeName: nodes[0] })),
        );
      for (const { id } of (await get('/approval-rules')).items)
        await server.call('DELETE', `/approval-rules/${id}`);
      ({ id: runId, createdAt: since } = await server.call('POST', '/plans', {
        reason: 'Patch',
        strategy: 'evacuate',
        consent: { unownedPods: true },
        taints: [{ clusters: ['eu'], nodes, cordon: true }],
        rolling: { until: 'released', allowNodesDown: true },
      }));
      await server.call('POST', `/plans/${runId}/apply`);
      for (const index of nodes.keys()) {
        const { subject } = await eventually(async () =>
          (await get(`/plans/${runId}`)).steps.find(({ phase }) => phase === 'out'),
        );
        await mirror(subject.name, true);
        await eventually(async () => expect(await mirrored()).toBe(index * 2 + 1));
        await plane.kubectl('taint', 'node', other, `turn-${index}:PreferNoSchedule`);
        await server.call('POST', `/plans/${runId}/release`, { cluster: 'eu', node: subject.name });
        await mirror(subject.name, false);
      }
      await eventually(
        async () => (await get(`/plans/${runId}`)).status === 'applied' && (await mirrored()) === 6,
      );
    });

    it.each([1, 2, 50])('is one whole entry, with %i to a page', async (limit) => {
      const all = [];
      for (let cursor = ''; cursor !== null;) {
        const page = await get(
          `/history/entries?pool=rolled&type=cordon&type=taints&since=${since}&limit=${limit}&cursor=${cursor}`,
        );
        all.push(...page.items);
        cursor = page.nextCursor;
      }
      const admin = { type: 'token', name: 'admin-token' };
      expect(all).toMatchObject([
        {
          fold: 'plan',
          maintenance: 'rolling',
          underWay: false,
          changeCount: 6,
          subjectCount: 3,
          evictedCount: 2,
          change: { planId: runId, actor: admin, author: admin },
        },
        ...[2, 1, 0].map((index) => ({ fold: null, keys: [`turn-${index}`] })),
      ]);
    });

    it("keeps the node controller's taints in a view that leaves the plan out", async () => {
      expect(await entries(`node=${nodes[1]}&source=external`)).toMatchObject([
        { fold: 'flapping', changeCount: 2 },
      ]);
      expect(await entries(`node=${nodes[1]}`)).toMatchObject([{ maintenance: 'rolling', changeCount: 2 }]);
    });

    it('opens to each node and to the pods that the reader may see, page by page', async () => {
      const read = async (token?) => {
        const first = await get(`/plans/${runId}/history?limit=2`, token);
        const second = await get(`/plans/${runId}/history?limit=2&cursor=${first.nextCursor}`, token);
        expect(second.nextCursor).toBeNull();
        return [...first.items, ...second.items].map(({ subject, changes: own }) => [
          subject.name,
          own.map(({ after }) => after),
          own.flatMap(({ evicted }) => evicted.map(({ namespace }) => namespace)).sort(),
        ]);
      };
      const expected = (...namespaces) =>
        nodes.map((name, at) => [name, [true, false], at === 0 ? namespaces : []]);
      expect(await read()).toEqual(expected('bank', 'shop'));
      expect(await read(shopAuditor)).toEqual(expected('shop'));
      expect(await entries(`planId=${runId}`, shopAuditor)).toMatchObject([{ evictedCount: 1 }]);
      const elsewhere = await tokenFor('stranger', { role: 'viewer', clusters: ['us'] });
      expect((await get(`/plans/${runId}/history`, elsewhere)).items).toEqual([]);
    });

    it('reads the same in a terminal', async () => {
      expect((await cli('--fold', '--plan', runId)).stdout).toMatch(
        new RegExp(`\\n${runId} .* 3 nodes +rolling maintenance .*evicted 2 pods; Patch\\n$`),
      );
      expect((await cli('plan', runId)).stdout).toMatch(
        new RegExp(
          `^Node ${nodes[0]} in eu\\n.* cordoned\\n(.* evicted \\w+/${database}-rolled\\n){2}.* uncordoned\\n\\nNode `,
        ),
      );
    });
  });
});
