import * as lab from '@taintdeck/lab';
import { Webhook } from 'standardwebhooks';
import { quickly, startChannel, upload } from './channel.test-kit';

const { eventually, node, receiverSecret, startReceiver } = lab;
let server;
const receivers = [];
const secrets = [receiverSecret];

// On the embedded database, whose one connection a slow receiver must not hold.
beforeAll(async () => {
  server = await lab.startTaintdeck({ env: { ...quickly, TAINTDECK_LOG_LEVEL: 'debug' } });
});

afterAll(async () => {
  for (const receiver of receivers) receiver.stop();
  await server?.stop('SIGKILL');
});

/** A channel that follows a cluster of its own name. */
async function channelFor(name, settings = {}) {
  await upload(server, name, [node('n')]);
  const channel = await startChannel(server, name, {
    clusters: [name],
    events: ['change.outside'],
    ...settings,
  });
  receivers.push(channel);
  if (channel.secret) secrets.push(channel.secret);
  const taints = [];
  const log = async () =>
    (await server.call('GET', `/notification-deliveries?channelId=${channel.id}`)).items;
  return Object.assign(channel, {
    log,
    path: `/notification-channels/${channel.id}`,
    view: async () =>
      (await server.call('GET', '/notification-channels')).items.find(({ id }) => id === channel.id),
    async queue(key) {
      const before = (await log()).length;
      taints.push(`${key}:NoSchedule`);
      await upload(server, name, [node('n', { taints })]);
      return eventually(async () => (await log()).at(-before - 1));
    },
  });
}

const shows = (channel, fields) => eventually(async () => expect(await channel.view()).toMatchObject(fields));

describe('a webhook', () => {
  it('is signed so that only its secret verifies it, and by both after a rotation', async () => {
    const channel = await channelFor('signed');
    const sent = await server.call('POST', `${channel.path}/test`);
    expect(sent).toMatchObject({ status: 'delivered', httpStatus: 200 });
    expect(channel.messages()).toEqual([sent.message]);
    const { secret } = await server.call('POST', `${channel.path}/secret`);
    secrets.push(secret);
    const verify = ({ body, headers }) => new Webhook(secret).verify(body, headers);
    expect(channel.requests[0].headers['webhook-id']).toBe(sent.id);
    expect(() => verify(channel.requests[0])).toThrow('No matching signature');

    await server.call('POST', `${channel.path}/test`);
    expect(channel.messages()).toHaveLength(2);
    expect(verify(channel.requests[1])).toMatchObject({ type: 'channel.test' });
  });

  it('keeps its messages through an outage and a crash, and then gets them in order under the same ids', async () => {
    const channel = await channelFor('outage');
    channel.reply = () => ({ status: 503, body: channel.url });
    const queued = [await channel.queue('first'), await channel.queue('second')];
    await shows(channel, { status: 'retrying', pending: 2, error: { params: { status: 503 } } });
    await eventually(() => channel.requests.length > 2);
    expect(server.output()).not.toContain(receiverSecret);
    await server.stop('SIGKILL');
    channel.reply = () => ({ status: 200 });
    server = await server.startAgain();

    await shows(channel, { status: 'working', pending: 0, error: null });
    expect(channel.titles()).toEqual(['Taints changed: first', 'Taints changed: second']);
    const distinct = (pick) => [...new Set(channel.requests.map(pick))];
    expect(distinct(({ headers }) => headers['webhook-id'])).toEqual(queued.map(({ id }) => id));
    expect(distinct(({ body }) => body)).toHaveLength(2);
  });

  it('that hangs holds up no other channel', async () => {
    const [hanging, healthy] = [await channelFor('hanging'), await channelFor('healthy')];
    hanging.reply = () => null;
    await hanging.queue('stuck');
    await eventually(() => hanging.requests.length > 0);
    await healthy.queue('free');
    await healthy.hears('Taints changed: free');
    expect(await hanging.view()).toMatchObject({ pending: 1 });
    hanging.stop();
    await shows(hanging, { status: 'retrying', error: { code: 'delivery_unreachable' } });
  });

  it('gets later messages past one that it keeps refusing, which can be discarded and sent again', async () => {
    const channel = await channelFor('picky');
    channel.reply = ({ body }) => ({ status: body.includes('poison') ? 422 : 200 });
    const { id } = await channel.queue('poison');
    await channel.queue('fine');
    await channel.hears('Taints changed: fine');
    expect(await server.call('POST', `/notification-deliveries/${id}/discard`)).toMatchObject({
      status: 'discarded',
    });
    channel.reply = () => ({ status: 200 });
    await server.call('POST', `/notification-deliveries/${id}/retry`);
    await shows(channel, { pending: 0 });
    expect(channel.titles()).toContain('Taints changed: poison');
    expect((await server.request('POST', `/notification-deliveries/${id}/discard`)).status).toBe(409);
  });

  it('is not followed to another address', async () => {
    const [channel, elsewhere] = [await channelFor('moved'), await startReceiver()];
    receivers.push(elsewhere);
    channel.reply = () => ({ status: 307, headers: { location: elsewhere.url } });
    expect(await server.call('POST', `${channel.path}/test`)).toMatchObject({
      status: 'failed',
      error: { code: 'delivery_redirected' },
    });
    expect(elsewhere.requests).toEqual([]);
  });

  it('that answers 410 is suspended, and a new address gets what has waited', async () => {
    const [channel, successor] = [await channelFor('gone'), await startReceiver()];
    receivers.push(successor);
    channel.reply = () => ({ status: 410 });
    await channel.queue('a');
    await shows(channel, { status: 'suspended' });
    await channel.queue('b');
    await server.call('PATCH', channel.path, { url: successor.url });
    await shows(channel, { status: 'working', pending: 0, clusters: ['gone'] });
    expect([channel.requests.length, successor.requests.length]).toEqual([1, 2]);
  });
});

describe('Slack', () => {
  it('is left alone as long as it asks, and gets at most one message a second', async () => {
    const channel = await channelFor('busy', { kind: 'slack' });
    expect(channel.secret).toBeNull();
    channel.reply = () =>
      channel.requests.length === 0
        ? { status: 429, headers: { 'retry-after': '3' } }
        : { status: 200, body: 'ok' };
    await channel.queue('a');
    await channel.queue('b');
    await eventually(() => channel.accepted().length === 2);
    // Lower bounds, which no load on the machine can break.
    const [throttled, first, second] = channel.requests.map(({ at }) => at);
    expect(first - throttled).toBeGreaterThanOrEqual(3000);
    expect(second - first).toBeGreaterThanOrEqual(1000);
    expect(JSON.parse(channel.requests[1].body).blocks[1].text.text).toBe(
      'busy · Taints changed: a\n• n: added a:NoSchedule',
    );
  });

  it('is not sent an unreadable message twice, nor anything once its channel is archived', async () => {
    const channel = await channelFor('archived', { kind: 'slack' });
    channel.reply = () => ({ status: 400, body: 'invalid_payload' });
    await channel.queue('a');
    await eventually(async () =>
      expect(await channel.log()).toMatchObject([{ status: 'failed', attempts: 1 }]),
    );
    channel.reply = () => ({ status: 410, body: 'channel_is_archived' });
    await channel.queue('b');
    await shows(channel, {
      status: 'suspended',
      pending: 1,
      error: { params: { error: 'channel_is_archived' } },
    });
    channel.reply = () => ({ status: 200, body: 'ok' });
    await server.call('POST', `${channel.path}/test`);
    await shows(channel, { status: 'working', pending: 0 });
    expect(channel.requests).toHaveLength(4);
  });
});

describe('channels', () => {
  it('refuse bad input by its cause, without repeating the address', async () => {
    const { url, path } = await channelFor('taken', { kind: 'slack' });
    const refusal = async (method, to, body?) => {
      const { status, body: problem, text } = await server.request(method, to, body);
      expect(text).not.toContain(receiverSecret);
      return `${status} ${problem.code}`;
    };
    const create = (fields) =>
      refusal('POST', '/notification-channels', { name: 'x', kind: 'slack', url, ...fields });
    expect(await create({ name: 'taken' })).toBe('409 channel_name_taken');
    expect(await create({ url: receiverSecret })).toBe('400 channel_url_invalid');
    expect(await create({ url: url.repeat(100) })).toBe('400 invalid_input');
    expect(await create({ events: [] })).toBe('400 invalid_input');
    expect(await refusal('POST', `${path}/secret`)).toBe('409 channel_not_signed');
    await server.call('DELETE', path);
    expect(await refusal('PATCH', path, {})).toBe('404 channel_not_found');
  });

  it('are for admins alone', async () => {
    const grants = ['editor', 'approver', 'auditor'].map((role) => ({ role }));
    const { token } = await server.call('POST', '/tokens', { name: 'staff', grants });
    const input = { name: 'mine', kind: 'slack', url: receivers[0].url };
    const replies = await Promise.all([
      server.request('GET', '/notification-channels', undefined, { token }),
      server.request('GET', '/notification-deliveries', undefined, { token }),
      server.request('POST', '/notification-channels', input, { token }),
      server.request('POST', `${receivers[0].path}/test`, undefined, { token }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  });

  it('are in the access log, and no address or secret is in any reply or log', async () => {
    const paths = ['/access-log?limit=1000', '/notification-channels', '/notification-deliveries'];
    const replies = await Promise.all(paths.map((path) => server.call('GET', path)));
    expect(replies[0].items.map(({ action }) => action)).toEqual(
      expect.arrayContaining(
        ['created', 'changed', 'deleted', 'tested', 'secret-rotated'].map(
          (verb) => `notification-channel.${verb}`,
        ),
      ),
    );
    const everything = JSON.stringify(replies) + server.output();
    expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  });

  it('page their log, also in GraphQL', async () => {
    const { items } = await server.call('GET', '/notification-deliveries?limit=4');
    const query = `query ($cursor: String) { notificationDeliveries(limit: 2, cursor: $cursor) { items { id } nextCursor } }`;
    const page = async (cursor?) => (await server.graphql(query, { cursor })).data.notificationDeliveries;
    const first = await page();
    expect([...first.items, ...(await page(first.nextCursor)).items]).toEqual(
      items.map(({ id }) => ({ id })),
    );
  });

  it('still work after the secret key is rotated', async () => {
    await server.stop();
    const rotation = await lab.runTaintdeck(['admin', 'rotate-key', '--data-dir', server.dataDirectory]);
    expect(rotation).toMatchObject({ status: 0 });
    server = await server.startAgain();
    const [channel] = receivers;
    await server.call('POST', `${channel.path}/test`);
    expect(channel.messages()).toHaveLength(3);
    expect(channel.requests[2].headers['webhook-signature'].split(' ')).toHaveLength(2);
  });
});
