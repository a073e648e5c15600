import { once } from 'node:events';
import { request } from 'node:http';
import { eventually, runTaintdeck, serverToken, startPostgres, startTaintdeck } from '@taintdeck/lab';
import { getIntrospectionQuery } from 'graphql';
import { join, openSocket, outcomeOf, password, signIn } from '@taintdeck/lab/people.test-kit';

let postgres, server, person, connection;

beforeAll(async () => {
  postgres = await startPostgres();
  server = await startTaintdeck({
    databaseUrl: await postgres.createDatabase(),
    env: { TAINTDECK_PUBLIC_URL: 'https://deck.example.com', TAINTDECK_ALLOWED_HOSTS: 'taintdeck, *.svc' },
  });
  person = await join(server, 'on-call', [{ role: 'admin' }]);
  connection = await openSocket(server, { token: serverToken });
});

afterAll(async () => {
  await server?.stop();
  await postgres?.dispose();
});

describe('the Host header', () => {
  /** Connects to the test's own server, whatever the header says. */
  async function statusAs(host, path = '/api/v1/session', headers = {}) {
    const [response] = await once(
      request(`${server.url}${path}`, { headers: { host, ...headers } }).end(),
      'response',
    );
    return response.resume().statusCode;
  }

  it.each([
    'localhost:8080',
    '[::1]:1',
    '192.0.2.1',
    'DECK.example.com.',
    'taintdeck:80',
    'taintdeck.ops.svc',
  ])('may be %s', async (host) => expect(await statusAs(host)).toBe(200));

  it.each([
    'other.example',
    'localhost.other.example',
    '127.0.0.1.other.example',
    'deck.example.com.other.example',
  ])('may not be %s, except for a probe', async (host) => {
    expect(await statusAs(host, '/api/v1/session', { 'x-forwarded-host': 'localhost' })).toBe(403);
    expect(await statusAs(host, '/')).toBe(403);
    await expect(openSocket(server, { headers: { host } })).rejects.toThrow('403');
    expect(await statusAs(host, '/readyz')).toBe(200);
  });
});

describe("another site's page", () => {
  const write = (headers) =>
    server.request(
      'PUT',
      '/groups/a',
      { grants: [] },
      { token: null, headers: { ...person.headers, ...headers } },
    );

  it.each([
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'same-site' },
  ])('cannot write with the cookie, sign in or open a socket: %j', async (headers) => {
    const options = { token: null, headers: { ...person.headers, ...headers } };
    expect(outcomeOf(await write(headers))).toBe('403 origin_not_allowed');
    const { errors } = await server.graphql('mutation { removeGroup(name: "a") { done } }', {}, options);
    expect(errors[0].extensions.code).toBe('origin_not_allowed');
    expect(outcomeOf(await signIn(server, 'on-call', password, headers))).toBe('403 origin_not_allowed');
    await expect(openSocket(server, options)).rejects.toThrow('403');
  });

  it('is told apart from our own pages', async () => {
    for (const origin of [server.url, 'https://deck.example.com']) {
      expect(outcomeOf(await write({ origin }))).toBe('200');
      const { socket, start } = await openSocket(server, { headers: { ...person.headers, origin } });
      expect((await start('{ session { actor { name } } }')()).payload.data.session.actor.name).toBe(
        'on-call',
      );
      socket.close();
    }
  });
});

describe('a reply', () => {
  it('carries the security headers, and a Secure cookie under an https address', async () => {
    const { headers } = await signIn(server, 'on-call', password, { 'x-forwarded-for': '192.0.2.7' });
    expect(Object.fromEntries(headers)).toMatchObject({
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining("frame-ancestors 'none'"),
      'cache-control': 'no-store',
      'set-cookie': expect.stringContaining('Secure'),
    });
    // No proxy is trusted here, so the claimed address is ignored.
    expect((await server.call('GET', '/access-log?limit=1')).items[0].address).toBe('127.0.0.1');
  });
});

describe.each([
  ['HTTP', (query, variables?) => server.graphql(query, variables)],
  [
    'a WebSocket',
    async (query, variables?) => {
      const { type, payload } = await connection.start(query, variables)();
      return type === 'error' ? { errors: payload } : payload;
    },
  ],
])('GraphQL over %s', (_transport, run) => {
  const repeat = (count, part) => Array.from({ length: count }, (_, n) => part(n)).join(' ');
  const wide = `items { ${repeat(200, (n) => `n${n}: name`)} }`;
  const doubling = repeat(40, (n) => `fragment F${n} on Session { ...F${n + 1} ...F${n + 1} }`);

  it('answers introspection, and a wide query of a small page', async () => {
    expect((await run(getIntrospectionQuery())).data.__schema.types.length).toBeGreaterThan(20);
    expect((await run(`{ users { ${wide} } }`)).data.users.items[0].n199).toBe('on-call');
  });

  it.each([
    ['aliases', `{ ${repeat(31, (n) => `s${n}: session { readOnly }`)} }`, 'query_too_costly'],
    [
      'a wide query of a large page',
      `query ($n: Int = 1000) { users(limit: $n) { ${wide} } }`,
      'query_too_costly',
    ],
    ['fragments that double', `{ session { ...F0 } } ${doubling}`, 'query_too_costly'],
    ['a fragment cycle', '{ session { ...A } } fragment A on Session { ...A }', 'query_too_costly'],
    [
      'depth',
      `{ __type(name: "User") { ${'ofType { '.repeat(20)}name${' }'.repeat(20)} } }`,
      'query_too_deep',
    ],
    ['length', `{ session ${repeat(3000, () => '@a')} { readOnly } }`, 'query_too_long'],
    ['bad syntax', '{ session {', 'GRAPHQL_PARSE_FAILED'],
    ['an unknown field', '{ nothing }', 'GRAPHQL_VALIDATION_FAILED'],
  ])('refuses %s', async (_what, query, code) => {
    const { data, errors } = await run(query);
    expect([data, errors[0].extensions.code]).toEqual([undefined, code]);
  });

  it.each([
    [{ name: 'a', password: 'planted', extra: 1 }, 'extra'],
    [{ password: 'planted' }, 'name'],
    [{ name: 'a', password: { is: 'planted; "so"' } }, ''],
    ['planted', 'SignInInput'],
  ])('does not quote the refused input %j', async (input, cause) => {
    const reply = await run('mutation ($input: SignInInput!) { signIn(input: $input) { readOnly } }', {
      input,
    });
    expect(reply.errors[0]).toMatchObject({
      message: expect.stringContaining(cause),
      extensions: { code: 'invalid_input' },
    });
    expect(JSON.stringify(reply)).not.toContain('planted');
  });

  it.each(['"planted"', '{ "planted" }', '{ name: "a", password: ["planted"] }'])(
    'does not quote the literal %s',
    async (input) => {
      const { errors } = await run(`mutation { signIn(input: ${input}) { readOnly } }`);
      expect(errors).toHaveLength(1);
      expect(JSON.stringify(errors)).not.toContain('planted');
    },
  );
});

describe('GraphQL in a URL', () => {
  it('has the same limits', async () => {
    const query = `{ ${'session { readOnly } '.repeat(31)} }`;
    const reply = await fetch(`${server.url}/graphql?${new URLSearchParams({ query })}`, {
      headers: { 'apollo-require-preflight': '1' },
    });
    expect((await reply.json()).errors[0].extensions.code).toBe('query_too_costly');
  });
});

describe('a WebSocket', () => {
  it('runs fifty operations at most, and is closed for a message over 2 MiB', async () => {
    const { socket, start } = await openSocket(server, { token: serverToken });
    const firsts = await Promise.all(
      Array.from({ length: 51 }, () => start('subscription { events { topic } }')()),
    );
    expect(
      firsts.filter(({ type }) => type === 'error').map(({ payload }) => payload[0].extensions.code),
    ).toEqual(['too_many_operations']);
    socket.send('x'.repeat(2 * 1024 * 1024 + 1));
    expect((await once(socket, 'close'))[0]).toBe(1009);
    expect(server.output()).not.toContain('RangeError');
  });

  it('is dropped when its reader stalls', async () => {
    const { socket, start } = await openSocket(server, { token: serverToken });
    await start('subscription { events { topic } }')();
    socket.pause();
    // A paused socket learns of its end only by writing.
    await eventually(
      () => new Promise((resolve) => socket.ping('', true, (error) => resolve(Boolean(error)))),
      { timeoutMs: 120_000 },
    );
    socket.terminate();
    expect((await connection.start('{ session { readOnly } }')()).type).toBe('next');
  });
});

describe('a wrong setting', () => {
  it('is named at start', async () => {
    const { status, stderr } = await runTaintdeck(
      ['serve', '--port', '0', '--data-dir', server.dataDirectory],
      {
        env: { TAINTDECK_TRUST_PROXY: 'yes' },
      },
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining('TAINTDECK_TRUST_PROXY')]);
  });
});
