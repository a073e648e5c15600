import * as contract from '@taintdeck/contract';
import { node, runTaintdeck, serverToken, startPostgres, startTaintdeck } from '@taintdeck/lab';
import { transportNames, transportsOf } from '@taintdeck/lab/transports.test-kit';

let postgres, server, transports;

beforeAll(async () => {
  postgres = await startPostgres();
  server = await startTaintdeck({ databaseUrl: await postgres.createDatabase() });
  transports = await transportsOf(server);
});

afterAll(async () => {
  await server.stop();
  await postgres.dispose();
});

const viewing = (cluster) => ({ grants: [{ role: 'viewer', clusters: [cluster] }] });
const ruleOn = (pool, name) => ({ name, selector: `pool=${pool}`, never: 'spot' });
const post = (path, body) => server.call('POST', path, body);
const upload = (name) => server.call('PUT', `/clusters/${name}/snapshot`, JSON.stringify(node('n')));

/** For each operation: how one is made, where it is listed, and a body that saves some text in it. */
const things = {
  updateUser: [(name) => post('/users', { name }), '/users', viewing],
  putGroup: [(name) => server.call('PUT', `/groups/${name}`, viewing('first')), '/groups', viewing],
  updateToken: [(name) => post('/tokens', { name, ...viewing('first') }), '/tokens', viewing],
  updatePoolRule: [(name) => post('/pool-rules', ruleOn('first', name)), '/pool-rules', ruleOn],
  updateApprovalRule: [
    (name) => post('/approval-rules', { name }),
    '/approval-rules',
    (text, name) => ({ name, clusters: [text] }),
  ],
  updateNotificationChannel: [
    (name) => post('/notification-channels', { name, kind: 'slack', url: server.url, enabled: false }),
    '/notification-channels',
    (text) => ({ keys: [text] }),
  ],
  updateCluster: [upload, '/clusters', (text) => ({ labels: { zone: 'b', env: text } })],
};

it('leaves no operation that replaces something without a version, but the upload of a file', () => {
  const replacing = contract.operations.filter(({ method }) => method === 'PUT' || method === 'PATCH');
  const unversioned = replacing.filter(({ params }) => !('resourceVersion' in params.shape));
  expect(unversioned.map(({ name }) => name)).toEqual(['putSnapshot']);
});

describe.each(transportNames)('in %s', (transport) => {
  it.each(Object.keys(things))('%s saves only one of several changes to the same version', async (key) => {
    const [make, path, bodyWith] = things[key];
    const name = `${key}-${transport}`.toLowerCase();
    await make(name);
    const read = async () => (await server.call('GET', path)).items.find((each) => each.name === name);
    const first = await read();
    const params = contract[key].path.includes('{id}') ? { id: first.id } : { name };
    const save = (text, resourceVersion?) =>
      transports[transport](contract[key], {
        params: { ...params, resourceVersion },
        body: bodyWith(text, name),
      });

    const texts = ['edit-a', 'edit-b', 'edit-c', 'edit-d'];
    const replies = await Promise.all(texts.map((text) => save(text, first.resourceVersion)));
    const outcomes = replies.map(({ outcome }) => outcome);
    expect(outcomes.toSorted()).toEqual([...Array(3).fill('409 changed_since_read'), 'ok']);
    const [stored, won] = [await read(), outcomes.indexOf('ok')];
    expect(JSON.stringify(stored)).toContain(texts[won]);
    expect(replies[won].data.resourceVersion).toBe(stored.resourceVersion);
    for (const { text } of replies) {
      expect(text).toContain(texts[won]);
      expect(text).toContain(stored.resourceVersion);
    }

    expect((await save('again', stored.resourceVersion)).outcome).toBe('ok');
    expect((await save('unversioned')).outcome).toBe('ok');
  });
});

it('does not let a new group replace one that has just been given that name', async () => {
  const add = () =>
    server.request('PUT', `/groups/new?resourceVersion=${contract.emptyGroupVersion}`, viewing('eu'));
  expect([(await add()).status, (await add()).status]).toEqual([200, 409]);
});

describe('a command with --resource-version', () => {
  const cli = (line, input?) =>
    runTaintdeck(line.split(' '), {
      env: { TAINTDECK_URL: server.url, TAINTDECK_TOKEN: serverToken },
      input,
    });
  const refused = { stderr: expect.stringContaining('Someone else has changed this') };

  it('does not prune a rule that was added after the dry run', async () => {
    const file = JSON.stringify({ rules: [ruleOn('a', 'kept')] });
    const check = async () =>
      JSON.parse((await cli('rules apply -f - --prune --dry-run -o json', file)).stdout);
    const apply = ({ resourceVersion }) =>
      cli(`rules apply -f - --prune --resource-version ${resourceVersion}`, file);
    const checked = await check();
    await post('/pool-rules', ruleOn('b', 'late'));
    expect(await apply(checked)).toMatchObject(refused);
    expect((await apply(await check())).stdout).toContain('late deleted');
  });

  it('sets no group or cluster that has changed', async () => {
    await upload('lab');
    for (const line of ['groups set ops --role viewer', 'clusters set lab --admission PodNodeSelector=on'])
      expect(await cli(`${line} --resource-version old`)).toMatchObject(refused);
  });
});
