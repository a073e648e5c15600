import { eventually, runTaintdeck, serverSecretKey, startPostgres, startTaintdeck } from '@taintdeck/lab';
import {
  cookieFrom,
  join,
  mint,
  openSocket,
  outcomeOf,
  password,
  signIn,
  tokenIn,
} from '@taintdeck/lab/people.test-kit';

const nobody = { token: null };
const viewer = [{ role: 'viewer' }];
const admin = [{ role: 'admin' }];
let postgres, databaseUrl, one, two, founder;

const actorOf = async (who) => (await two.call('GET', '/session', undefined, who)).actor;
const logged = async (query, who?) => (await one.call('GET', `/access-log?${query}`, undefined, who)).items;
const ask = (question, who?) => one.call('POST', '/access-check', question, who);

beforeAll(async () => {
  postgres = await startPostgres();
  databaseUrl = await postgres.createDatabase();
  const options = { databaseUrl, env: { TAINTDECK_TRUST_PROXY: '1' } };
  [one, two] = await Promise.all([startTaintdeck(options), startTaintdeck(options)]);
});

afterAll(async () => {
  await Promise.all([one?.stop(), two?.stop()]);
  await postgres?.dispose();
});

describe('the first admin, with two replicas', () => {
  const setUp = (server, token, name) => server.request('POST', '/setup', { token, name, password }, nobody);

  it('needs the one link that a server printed', async () => {
    expect(one.output().match(/https?:\/\/\S+/g)).toEqual([
      expect.stringMatching(/\/setup#token=[\w-]{43}$/),
    ]);
    expect(await one.call('GET', '/session', undefined, nobody)).toMatchObject({
      actor: null,
      setupRequired: true,
    });
    expect(outcomeOf(await setUp(one, 'a-guess', 'stranger'))).toBe('403 setup_token_invalid');
  });

  it("is made once, though each replica's link is used on the other at the same time", async () => {
    const replies = await Promise.all([
      setUp(one, tokenIn(two.link), 'founder'),
      setUp(two, tokenIn(one.link), 'rival'),
    ]);
    expect(replies.map(outcomeOf).sort()).toEqual(['201', '409 setup_done']);
    const winner = replies.find(({ status }) => status === 201);
    founder = { id: winner.body.actor.id, ...cookieFrom(winner) };
    expect(winner.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict$/);
    expect((await one.call('GET', '/users')).items).toHaveLength(1);
    expect((await actorOf(founder)).grants).toEqual(admin);
  });
});

describe('the last admin', () => {
  it.each([
    ['removed', 'DELETE', '', undefined],
    ['disabled', 'PATCH', '', { disabled: true }],
    ['demoted', 'PATCH', '', { grants: viewer }],
    ['left without a password', 'POST', '/reset-password', undefined],
  ])('cannot be %s', async (_what, method, suffix, body) => {
    expect(outcomeOf(await one.request(method, `/users/${founder.id}${suffix}`, body))).toBe(
      '409 last_admin',
    );
    expect((await actorOf(founder)).grants).toEqual(admin);
  });

  it('cannot lose the role through a group', async () => {
    await one.call('PUT', '/groups/%2Fplatform%2Fadmins', { grants: admin });
    await one.call('PATCH', `/users/${founder.id}`, { grants: [], groups: ['/platform/admins'] });
    expect(outcomeOf(await one.request('DELETE', '/groups/%2Fplatform%2Fadmins'))).toBe('409 last_admin');
    await one.call('PATCH', `/users/${founder.id}`, { grants: admin });
    await one.call('DELETE', '/groups/%2Fplatform%2Fadmins');
    expect((await one.call('GET', '/groups')).items).toEqual([]);
  });

  it('survives two admins being demoted at once', async () => {
    const deputy = await join(one, 'deputy', admin);
    for (let round = 0; round < 10; round++) {
      const replies = await Promise.all([
        one.request('PATCH', `/users/${founder.id}`, { grants: [] }),
        two.request('PATCH', `/users/${deputy.id}`, { grants: [] }),
      ]);
      expect(replies.map(outcomeOf).sort()).toEqual(['200', '409 last_admin']);
      for (const { id } of [founder, deputy]) await one.call('PATCH', `/users/${id}`, { grants: admin });
    }
  });

  it('recovers a lost password from the command line', async () => {
    const env = { DATABASE_URL: databaseUrl, TAINTDECK_SECRET_KEY: serverSecretKey };
    const { status, stdout } = await runTaintdeck(['admin', 'reset-password', 'DEPUTY'], { env });
    expect(status).toBe(0);
    expect((await signIn(one, 'deputy', stdout.trim())).status).toBe(200);
    expect((await signIn(one, 'deputy')).status).toBe(401);
    const unknown = await runTaintdeck(['admin', 'reset-password', 'nobody'], { env });
    expect(unknown).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('--admin') });
  });
});

describe('a local user', () => {
  it('joins by a link that works once, under a name that nobody shares', async () => {
    const { link, user } = await one.call('POST', '/users', { name: 'On-Call', grants: viewer });
    const accept = () => two.request('POST', '/invite/accept', { token: tokenIn(link), password }, nobody);
    expect(user.status).toBe('invited');
    expect((await signIn(one, 'On-Call', '')).status).toBe(401);
    expect((await Promise.all([accept(), accept()])).map(outcomeOf).sort()).toEqual([
      '200',
      '404 invite_invalid',
    ]);
    expect((await signIn(one, 'on-call')).body.actor).toMatchObject({ name: 'On-Call', grants: viewer });
    expect(outcomeOf(await one.request('POST', '/users', { name: 'ON-CALL' }))).toBe('409 user_name_taken');
  });

  it('ends their other sessions by changing the password', async () => {
    const here = await join(one, 'traveller', viewer);
    const there = cookieFrom(await signIn(two, 'traveller'));
    const change = (currentPassword) =>
      one.request(
        'POST',
        '/account/password',
        { currentPassword, newPassword: 'another-long-password' },
        here,
      );
    expect(outcomeOf(await change('wrong'))).toBe('403 wrong_password');
    expect(outcomeOf(await change(password))).toBe('200');
    expect(await actorOf(there)).toBeNull();
    expect((await actorOf(here)).name).toBe('traveller');
    await one.call('DELETE', '/session', undefined, here);
    expect(await actorOf(here)).toBeNull();
  });

  it('loses password and sessions in a reset, and sessions and tokens while disabled', async () => {
    const first = await join(one, 'forgetful', viewer);
    const { link } = await one.call('POST', `/users/${first.id}/reset-password`);
    expect(await actorOf(first)).toBeNull();
    expect((await signIn(one, 'forgetful')).status).toBe(401);

    const second = cookieFrom(
      await one.request('POST', '/invite/accept', { token: tokenIn(link), password }, nobody),
    );
    const token = await mint(one, 'script', viewer, second);
    await one.call('PATCH', `/users/${first.id}`, { disabled: true });
    expect([await actorOf(second), await actorOf(token), (await signIn(one, 'forgetful')).status]).toEqual([
      null,
      null,
      401,
    ]);
    await one.call('PATCH', `/users/${first.id}`, { disabled: false });
    expect([await actorOf(second), (await actorOf(token)).name]).toEqual([null, 'script']);
    await one.call('DELETE', `/users/${first.id}`);
    expect(await actorOf(token)).toBeNull();
  });

  it('is guessed at ten times at most from one address, whichever replica answers', async () => {
    await join(one, 'target', viewer);
    const from = (address) => ({ 'x-forwarded-for': address });
    const guesses = await Promise.all(
      Array.from({ length: 14 }, (_, n) =>
        signIn(n % 2 ? one : two, 'target', `guess-${n}`, from(`10.9.9.${n}, 2001:db8::${n}`)),
      ),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    const blocked = await signIn(two, 'TARGET', password, from('2001:db8::99'));
    expect(outcomeOf(blocked)).toBe('429 too_many_attempts');
    expect(Number(blocked.headers.get('retry-after'))).toBeGreaterThan(0);

    const owner = await signIn(one, 'target', password, {
      ...from('192.0.2.7'),
      'x-forwarded-proto': 'https',
    });
    expect(owner.headers.get('set-cookie')).toContain('Secure');
    expect(await logged('actor=target&limit=1')).toMatchObject([{ action: 'sign-in', address: '192.0.2.7' }]);
    expect(await logged('action=sign-in.throttled')).toHaveLength(1);
  });
});

describe('a token', () => {
  const team = { role: 'editor', clusters: ['prod-*'], nodeSelector: 'team=ml', taintKeys: ['ml/*'] };
  const taint = {
    action: 'change-taint',
    cluster: 'prod-eu',
    nodeLabels: { team: 'ml' },
    key: 'ml/a',
    effect: 'NoSchedule',
  };

  it.each([
    [{ role: 'admin', clusters: ['eu'] }, '400 admin_takes_no_scopes'],
    [{ role: 'editor', nodeSelector: 'team in (' }, '400 label_selector_ends_early'],
    [{ role: 'editor', nodeSelector: ' ' }, '400 grant_selector_blank'],
    [{ role: 'editor', cluster: ['eu'] }, '400 invalid_input'],
    [{ role: 'editor', clusters: [] }, '400 invalid_input'],
  ])('cannot have the grant %j', async (grant, outcome) => {
    expect(outcomeOf(await one.request('POST', '/tokens', { name: 'bad', grants: [grant] }))).toBe(outcome);
  });

  it("never exceeds its creator's rights, at first or later", async () => {
    await one.call('PUT', '/groups/ml', { grants: [team] });
    const editor = await join(one, 'ml-editor', [], ['ml']);
    expect(await ask(taint, editor)).toEqual({ allowed: true, grant: team, group: 'ml', refusal: null });
    const wider = { name: 'wider', grants: [{ ...team, effects: ['NoExecute'] }] };
    expect(outcomeOf(await one.request('POST', '/tokens', wider, editor))).toBe('403 token_exceeds_creator');

    const child = await mint(one, 'pipeline', [team], editor);
    const grandchild = await mint(one, 'job', [{ ...team, clusters: ['prod-eu'] }], child);
    expect(outcomeOf(await one.request('PATCH', `/tokens/${child.id}`, { grants: admin }))).toBe(
      '403 token_exceeds_creator',
    );
    expect((await ask(taint, grandchild)).allowed).toBe(true);
    await one.call('PUT', '/groups/ml', { grants: viewer });
    expect((await ask(taint, grandchild)).refusal.code).toBe('token_creator_lacks_right');

    const namesFor = async (who) =>
      (await one.call('GET', '/tokens', undefined, who)).items.map(({ name }) => name);
    expect([await namesFor(editor), await namesFor(grandchild)]).toEqual([['job', 'pipeline'], ['job']]);
    expect(outcomeOf(await one.request('DELETE', `/tokens/${child.id}`, undefined, grandchild))).toBe(
      '404 token_not_found',
    );
    const aboutOwner = { ...taint, holder: { type: 'user', id: editor.id } };
    expect(outcomeOf(await one.request('POST', '/access-check', aboutOwner, child))).toBe(
      '403 role_required',
    );
    expect(await one.call('DELETE', `/tokens/${child.id}`, undefined, editor)).toMatchObject({
      status: 'revoked',
      lastUsedAt: expect.any(String),
    });
    expect(await actorOf(grandchild)).toBeNull();
  });

  it('expires', async () => {
    const brief = await eventually(() =>
      one.call('POST', '/tokens', {
        name: 'brief',
        grants: viewer,
        expiresAt: new Date(Date.now() + 1500).toISOString(),
      }),
    );
    await eventually(async () => (await actorOf(brief)) === null);
    expect((await one.call('GET', '/tokens')).items.find(({ id }) => id === brief.id).status).toBe('expired');
  });

  it('takes its open streams with it, on another replica too', async () => {
    const watcher = await mint(one, 'watcher', viewer);
    const events = await fetch(`${two.url}/api/v1/events`, {
      headers: { authorization: `Bearer ${watcher.token}` },
    });
    const { socket, start } = await openSocket(two, watcher);
    const next = start('subscription { events { topic } }');
    expect((await next()).payload.data.events.topic).toBe('ready');
    await one.call('DELETE', `/tokens/${watcher.id}`);
    expect(await events.text()).toContain('"ready"');
    let last = await next();
    while (last.type === 'next') last = await next();
    expect(last).toMatchObject({ type: 'error', payload: [{ extensions: { code: 'access_changed' } }] });
    expect((await start('subscription { events { topic } }')()).payload.errors[0].extensions.code).toBe(
      'token_revoked',
    );
    socket.close();
  });
});

describe('the access log', () => {
  it('records a refusal in either transport under the same name', async () => {
    const curious = await mint(one, '=curious 好奇', viewer);
    await one.request('GET', '/users', undefined, curious);
    await one.graphql('{ other: users { nextCursor } }', {}, curious);
    const refusal = {
      action: 'request.refused',
      target: 'users',
      outcome: 'refused',
      details: { code: 'role_required' },
    };
    expect(await logged(`actor=${encodeURIComponent(curious.name)}`)).toMatchObject([refusal, refusal]);
    expect(await logged('search=%25')).toEqual([]);
    const { text } = await one.request('GET', '/access-log/export?search=CURIOUS&outcome=refused');
    expect(
      text
        .trim()
        .split('\r\n')
        .map((line) => line.split(',')[3]),
    ).toEqual(['actor', "'=curious 好奇", "'=curious 好奇"]);
  });

  it('records the use of a revoked token once for each address, whichever replica answers', async () => {
    const leaked = await mint(one, 'leaked', viewer);
    await one.call('DELETE', `/tokens/${leaked.id}`);
    const use = (server, address) =>
      server.request('GET', '/clusters', undefined, { ...leaked, headers: { 'x-forwarded-for': address } });
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) => use(n % 2 ? one : two, '192.0.2.1')),
    );
    await use(one, '192.0.2.2');
    const entry = {
      actor: { type: 'token', id: leaked.id, owner: 'admin-token' },
      action: 'token.refused',
      outcome: 'refused',
      details: { code: 'token_revoked' },
    };
    expect(await logged('actor=leaked')).toMatchObject([
      { ...entry, address: '192.0.2.2' },
      { ...entry, address: '192.0.2.1' },
    ]);
    expect(new Set(replies.map(outcomeOf))).toEqual(new Set(['401 token_revoked']));
  });

  it("records the use of a disabled user's token, which is listed as paused", async () => {
    const leaver = await join(one, 'leaver', viewer);
    const token = await mint(one, 'left-running', viewer, leaver);
    await one.call('PATCH', `/users/${leaver.id}`, { disabled: true });
    expect((await one.call('GET', '/tokens')).items.find(({ id }) => id === token.id)).toMatchObject({
      status: 'paused',
      pause: { code: 'paused_user_disabled', message: expect.stringContaining('leaver') },
    });
    const { errors } = await two.graphql('{ tokens { nextCursor } }', {}, token);
    expect(errors[0].extensions.code).toBe('paused_user_disabled');
    expect(await logged('actor=left-running')).toMatchObject([
      { action: 'token.refused', actor: { owner: 'leaver' }, details: { code: 'paused_user_disabled' } },
    ]);
  });

  it('keeps no name that it does not know, since that may be a password', async () => {
    await signIn(one, 'typed-in-the-wrong-field', '');
    expect(await logged('limit=1')).toMatchObject([
      { action: 'sign-in.failed', target: null, details: { cause: 'unknown-name' } },
    ]);
  });

  it('takes a bounded number of refusals from one caller, and pages and exports them all', async () => {
    for (const name of ['noisy', 'loud']) {
      const caller = await mint(one, name, viewer);
      const query = `{ ${Array.from({ length: 26 }, (_, n) => `u${n}: users { nextCursor }`).join(' ')} }`;
      for (let round = 0; round < 20; round++) await one.graphql(query, {}, caller);
      await eventually(async () => expect(await logged(`actor=${name}&limit=1000`)).toHaveLength(501));
      expect(await logged(`actor=${name}&action=refusals.muted`)).toHaveLength(1);
    }
    const first = await one.call('GET', '/access-log?outcome=refused&limit=1000');
    const paged = [
      ...first.items,
      ...(await logged(`outcome=refused&limit=1000&cursor=${first.nextCursor}`)),
    ];
    const exported = await fetch(`${one.url}/api/v1/access-log/export?outcome=refused&format=jsonl`, founder);
    expect(paged.length).toBeGreaterThan(1002);
    expect(
      (await exported.text())
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toEqual(paged);
  });
});
