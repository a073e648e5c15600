import {
  borrowControlPlane,
  eventually,
  markRunning,
  node,
  pod,
  startPostgres,
  startTaintdeck,
} from '@taintdeck/lab';
import { readerOf } from './reader.test-kit';

let plane;
let postgres;

beforeAll(async () => {
  [plane, postgres] = await Promise.all([borrowControlPlane(), startPostgres()]);
});

afterAll(() => Promise.all([plane?.stop(), postgres?.dispose()]));

const team = { key: 'team', value: 'ml', effect: 'NoSchedule' };

describe.each(['embedded', 'postgres'])('the entries in the %s database', (database) => {
  let server;
  let shopAuditor;
  const { get, changes, tokenFor, cli, upload } = readerOf(() => server);
  const pagesOf = async (path) => {
    const items = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await get(`${path}&cursor=${cursor}`);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  };

  beforeAll(async () => {
    server = await startTaintdeck({
      databaseUrl: database === 'postgres' ? await postgres.createDatabase() : undefined,
      kubeconfigs: [`eu=${plane.kubeconfigPath}`],
    });
    await server.untilLive('eu');
    shopAuditor = await tokenFor('shop-auditor', { role: 'auditor', clusters: ['eu'], namespaces: ['shop'] });
  });

  afterAll(() => server?.stop());

  describe('of a pool that kubectl taints in one command', () => {
    const nodes = [1, 2, 3, 4, 5, 6].map((index) => `${database}-swept-${index}`);
    const filter = `pool=${database}-swept&type=taints&key=swept`;

    beforeAll(async () => {
      for (const name of nodes) {
        await plane.create(node(name, { labels: { pool: `${database}-swept` } }));
        await eventually(async () => !(await plane.get(`/api/v1/nodes/${name}`)).spec.taints);
      }
      for (const [at, namespace] of ['shop', 'bank'].entries())
        await markRunning(
          plane,
          await plane.create(pod(`${database}-swept`, { namespace, nodeName: nodes[at] })),
        );
      await eventually(async () => (await get(`/clusters/eu/nodes/${nodes[1]}`)).pods.length === 1);
      await plane.kubectl('taint', 'nodes', ...nodes.slice(0, 5), 'swept:NoExecute');
      await plane.kubectl('taint', 'nodes', nodes[5], 'swept=other:NoExecute');
      await eventually(async () => {
        const found = await changes(filter);
        return found.length === 6 && found.filter(({ evictedCount }) => evictedCount).length === 2;
      });
    });

    it('is one entry, which counts every eviction that the reader may see, and opens to its changes', async () => {
      const entries = await pagesOf(`/history/entries?${filter}`);
      expect(entries).toMatchObject([
        { fold: null, change: { subject: { name: nodes[5] } } },
        { fold: 'sweep', subjectCount: 5, evictedCount: 2, change: { fieldManager: 'kubectl-taint' } },
      ]);
      expect((await get(`/history/entries?${filter}`, shopAuditor)).items[1].evictedCount).toBe(1);
      const members = await pagesOf(`/changes?${filter}&fold=${entries[1].foldId}&limit=2`);
      expect(members.map(({ subject }) => subject.name).sort()).toEqual(nodes.slice(0, 5));
      const { stdout } = await cli('--fold', '--pool', `${database}-swept`, '--key', 'swept');
      expect(stdout).toMatch(/5 nodes +\+swept:NoExecute .*evicted 2 pods; field manager kubectl-taint/);
    });

    it('is refused, and does not open to a part, once an audit log has named who made one of its changes', async () => {
      const [, { foldId }] = await pagesOf(`/history/entries?${filter}`);
      const { url, token } = await server.call('POST', '/clusters/eu/audit-webhook');
      const event = {
        auditID: 'swept',
        stage: 'ResponseComplete',
        verb: 'patch',
        user: { username: 'dana' },
        objectRef: { resource: 'nodes' },
        responseStatus: { code: 200 },
        requestReceivedTimestamp: new Date().toISOString(),
        responseObject: await plane.get(`/api/v1/nodes/${nodes[2]}`),
      };
      const events = { apiVersion: 'audit.k8s.io/v1', kind: 'EventList', items: [event] };
      await server.call('POST', url.replace(/^.*\/api\/v1/, ''), events, { token });
      await eventually(async () => (await changes(`${filter}&actor=dana`)).length === 1);
      const { body } = await server.request('GET', `/changes?${filter}&fold=${foldId}`);
      expect(body).toMatchObject({ status: 409, code: 'fold_changed' });
    });
  });

  it('says of one edit of many nodes between two snapshots that its evictions are unknown', async () => {
    for (const taints of [[], ['a:NoExecute']])
      await upload('swept', ...[1, 2, 3, 4, 5].map((index) => node(`n${index}`, { taints })));
    expect((await cli('--fold', '--cluster', 'swept')).stdout).toMatch(
      /5 nodes .*or as early as .*evictions unknown/,
    );
  });

  describe('of a pool that an autoscaler grows and shrinks', () => {
    const nodes = [1, 2, 3, 4].map((index) => `${database}-scaled-${index}`);
    const filter = 'cluster=eu&pool=scaled';
    const cilium = { key: 'node.cilium.io/agent-not-ready', effect: 'NoSchedule' };
    const disrupted = { key: 'karpenter.sh/disrupted', effect: 'NoSchedule' };
    const setTaints = (name, ...taints) =>
      plane.patch(`/api/v1/nodes/${name}?fieldManager=karpenter`, { spec: { taints } });

    beforeAll(async () => {
      for (const name of nodes) {
        await plane.create(node(name, { labels: { pool: 'scaled' }, taints: [cilium] }));
        await eventually(async () => (await plane.get(`/api/v1/nodes/${name}`)).spec.taints.length === 1);
        await setTaints(name);
      }
      await setTaints(nodes[0], disrupted);
      await plane.kubectl('taint', 'node', nodes[1], 'karpenter.sh/disrupted:NoSchedule');
      await markRunning(
        plane,
        await plane.create(pod(`${database}-scaled`, { namespace: 'shop', nodeName: nodes[3] })),
      );
      await setTaints(nodes[3], { key: 'karpenter.sh/unregistered', effect: 'NoExecute' });
      await eventually(async () => (await changes(`node=${nodes[3]}`))[0].evictedCount === 1);
      for (const name of [nodes[2], nodes[0]]) await plane.request('DELETE', `/api/v1/nodes/${name}`);
      await eventually(async () => (await changes('pool=scaled&type=node-removed')).length === 2);
    });

    it("folds that, and leaves a person's change, an eviction and an unannounced deletion in view", async () => {
      const entries = (await get(`/history/entries?${filter}`)).items;
      const folds = entries.flatMap(({ autoscaling }) => autoscaling ?? []);
      // Midnight can fall between the changes.
      expect(['joined', 'left'].map((count) => folds.reduce((sum, fold) => sum + fold[count], 0))).toEqual([
        4, 1,
      ]);
      expect(folds).toHaveLength(
        new Set(entries.filter(({ fold }) => fold).map(({ firstAt }) => firstAt.slice(0, 10))).size,
      );
      expect(entries.filter(({ fold }) => fold === null)).toMatchObject([
        { change: { type: 'node-removed', subject: { name: nodes[2] } } },
        { evictedCount: 1 },
        { change: { fieldManager: 'kubectl-taint' } },
      ]);
      const { stdout } = await cli('--fold', '--pool', 'scaled');
      expect(stdout).toMatch(/autoscaling: \d joined, 1 left/);
    });

    it.each([1, 2, 50])('opens to every record once, with %i to a page', async (limit) => {
      const ids = [];
      for (const { change, changeCount, foldId } of await pagesOf(
        `/history/entries?${filter}&limit=${limit}`,
      )) {
        const members = foldId ? await pagesOf(`/changes?${filter}&fold=${foldId}&limit=3`) : [change];
        expect(members).toHaveLength(changeCount);
        ids.push(...members.map(({ id }) => id));
      }
      const exported = (await cli('export', '--cluster', 'eu', '--pool', 'scaled', '--format', 'jsonl'))
        .stdout;
      expect(ids.sort()).toEqual(
        exported
          .trimEnd()
          .split('\n')
          .map((line) => JSON.parse(line).id)
          .sort(),
      );
    });

    it('refuses a fold that it did not name', async () => {
      expect((await server.request('GET', '/changes?fold=x')).status).toBe(400);
    });
  });

  describe('of a node whose taint a plan lifted', () => {
    const name = `${database}-opened`;
    let lift;
    const landings = async (token?) => (await get(`/changes/${lift.id}`, token)).landings;
    const pods = async (token?) => (await landings(token)).workloads.map((workload) => workload.pod);

    async function bind(suffix, namespace, tolerations?) {
      const nodeSelector = { 'kubernetes.io/hostname': name };
      await plane.create(pod(`${database}-${suffix}`, { namespace, tolerations, nodeSelector }));
      await eventually(async () =>
        Boolean(
          (await plane.get(`/api/v1/namespaces/${namespace}/pods/${database}-${suffix}`)).spec.nodeName,
        ),
      );
      // Kubernetes dates a binding to the second, and the tests expect the order of these calls.
      const second = Math.floor(Date.now() / 1000);
      await eventually(() => Math.floor(Date.now() / 1000) > second);
    }

    beforeAll(async () => {
      await plane.create(node(name, { taints: [team] }));
      await eventually(async () => (await plane.get(`/api/v1/nodes/${name}`)).spec.taints.length === 1);
      const { id } = await server.call('POST', '/plans', {
        reason: 'Open it',
        taints: [{ clusters: ['eu'], nodes: [name], specs: ['team:NoSchedule-'] }],
      });
      await server.call('POST', `/plans/${id}/apply`);
      lift = await eventually(async () => (await changes(`planId=${id}`))[0]);
      await bind('own', 'shop', [team]);
      await bind('stray', 'shop');
      await bind('secret', 'bank');
      await eventually(async () => (await landings()).count >= 2);
    });
    // While they exist, every node's hostname is a label that some workload reads.
    afterAll(() =>
      plane.kubectl('delete', 'pods', '-A', `--field-selector=spec.nodeName=${name}`, '--force'),
    );

    it('says what the taint had kept off, to those who may see it', async () => {
      expect(lift.landings).toMatchObject({ taints: [team], count: 0, unknown: null });
      expect(await pods()).toEqual([`${database}-stray`, `${database}-secret`]);
      expect(await pods(shopAuditor)).toEqual([`${database}-stray`]);
      const countFor = async (token?) =>
        (await get(`/history/entries?planId=${lift.planId}`, token)).items[0].landedCount;
      expect([await countFor(), await countFor(shopAuditor)]).toEqual([2, 1]);
      expect((await changes(`node=${name}`))[0].id).toBe(lift.id);
    });

    it('says so in a terminal and in the export', async () => {
      expect((await cli('--plan', lift.planId)).stdout).toContain('2 workloads landed afterwards');
      expect((await cli('show', lift.id)).stdout).toMatch(
        /Landed afterwards\n +Pod shop\/\w+-stray .* kept off by team=ml:NoSchedule\n/,
      );
      const { text } = await server.request('GET', `/changes/export?planId=${lift.planId}`, undefined, {
        token: shopAuditor,
      });
      expect(text).toContain(`,1,Pod/shop/${database}-stray,\r\n`);
    });

    it('goes on after a restart, and says that some may be missing', async () => {
      await server.stop();
      await bind('meanwhile', 'shop');
      server = await server.startAgain();
      await server.untilLive('eu');
      await bind('later', 'shop');
      await eventually(async () =>
        expect(await pods(shopAuditor)).toEqual(
          ['stray', 'meanwhile', 'later'].map((each) => `${database}-${each}`),
        ),
      );
      expect((await landings()).unknown.code).toBe('landings_gap');
      expect(await server.call('POST', '/history/verify')).toMatchObject({ intact: true });
    });

    it('does not know it between two snapshots', async () => {
      for (const taints of [[team], []]) await upload('lifted', node('n', { taints }));
      const [{ landings: between }] = (await get('/changes?cluster=lifted')).items;
      expect(between).toMatchObject({ until: null, unknown: { code: 'landings_not_followed' } });
    });
  });
});
