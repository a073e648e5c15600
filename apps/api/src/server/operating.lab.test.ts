import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer, request as requestOverTls } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { eventually, serverToken, startTaintdeck, temporaryDirectory } from '@taintdeck/lab';

const publicName = 'taintdeck.example.com';
let server;
let proxy;
let certificate;

beforeAll(async () => {
  server = await startTaintdeck({
    env: { TAINTDECK_PUBLIC_URL: `https://${publicName}`, TAINTDECK_TRUST_PROXY: '1' },
  });
  const [key, cert] = ['key', 'cert'].map((name) => join(temporaryDirectory(), name));
  const selfSigned = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'.split(' ');
  execFileSync('openssl', [...selfSigned, '-subj', `/CN=${publicName}`, '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  certificate = readFileSync(cert);
  proxy = createServer({ key: readFileSync(key), cert: certificate }, (incoming, outgoing) => {
    const claimed = incoming.headers['x-forwarded-for'];
    const headers = {
      ...incoming.headers,
      'x-forwarded-proto': 'https',
      'x-forwarded-for': [claimed, '203.0.113.7'].filter(Boolean).join(', '),
    };
    const forward = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
    incoming.pipe(request(server.url + incoming.url, { method: incoming.method, headers }, forward));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
});

afterAll(async () => {
  proxy?.close();
  await server?.stop();
});

async function throughProxy(path, body, headers) {
  const outgoing = requestOverTls(`https://127.0.0.1:${proxy.address().port}/api/v1${path}`, {
    method: 'POST',
    agent: false,
    ca: certificate,
    servername: publicName,
    headers: {
      host: publicName,
      origin: `https://${publicName}`,
      'content-type': 'application/json',
      ...headers,
    },
  });
  const [response] = await once(outgoing.end(JSON.stringify(body)), 'response');
  return response.resume();
}

describe('behind a proxy that ends TLS', () => {
  it('prints its public link, sets a Secure cookie, and logs the address that the proxy saw', async () => {
    const link = new URL(server.link);
    expect(link.origin).toBe(`https://${publicName}`);
    const admin = {
      token: link.hash.replace('#token=', ''),
      name: 'admin',
      password: 'a long enough password',
    };
    const headers = { 'x-forwarded-for': '198.51.100.1', 'x-request-id': 'from-the-proxy' };
    const reply = await throughProxy('/setup', admin, headers);

    expect(reply.statusCode).toBe(201);
    expect(reply.headers['set-cookie'][0]).toContain('; Secure');
    expect(reply.headers['strict-transport-security']).toBeDefined();
    const { items } = await server.call('GET', '/access-log');
    expect(new Set(items.map(({ address }) => address))).toEqual(new Set(['203.0.113.7']));
    await eventually(() => {
      const line = server
        .output()
        .split('\n')
        .find((each) => each.includes('from-the-proxy'));
      expect(JSON.parse(line)).toMatchObject({
        requestId: 'from-the-proxy',
        path: '/api/v1/setup',
        status: 201,
      });
    });
  });
});

describe('a stop', () => {
  it('lets an open request finish, takes no new one, and ends streams', async () => {
    const stream = await server.stream('/events');
    const upload = request(`${server.url}/api/v1/clusters/late/snapshot`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${serverToken}`, expect: '100-continue' },
    });
    await once(upload, 'continue');
    const stopped = server.stop();
    await eventually(() => expect(fetch(`${server.url}/healthz`)).rejects.toThrow());

    const [response] = await once(
      upload.end('{"apiVersion":"v1","kind":"Node","metadata":{"name":"n1"}}'),
      'response',
    );
    expect(JSON.parse(await text(response))).toMatchObject({ name: 'late', nodeCount: 1 });
    await Promise.all([stopped, stream.ended]);
  });
});
