import { randomUUID } from 'node:crypto';
import { Agent, get } from 'node:http';
import { gunzipSync } from 'node:zlib';
import type { Taintdeck } from '@taintdeck/lab';
import { timed } from './timing';

type TimedRead = (path: string) => Promise<number>;

/** The session cookie of a new user, as `name=value`. */
export async function viewerCookie(server: Taintdeck): Promise<string> {
  const invited = { name: `viewer-${randomUUID()}`, grants: [{ role: 'viewer' }] };
  const { link } = (await server.call('POST', '/users', invited)) as { link: string };
  const acceptance = { token: link.split('#token=')[1], password: 'a password for the benchmark' };
  const { headers } = await server.request('POST', '/invite/accept', acceptance, { token: null });
  return headers.getSetCookie()[0]?.split(';')[0] ?? '';
}

/** Times a read by someone who is signed in. The admin token would be spared the look-up of its rights. */
export async function signInViewer(server: Taintdeck): Promise<TimedRead> {
  const cookie = await viewerCookie(server);
  const agent = new Agent({ keepAlive: true });
  return (path) => timed(() => readJson(server.url + path, agent, cookie));
}

/** With the client that the raw read uses. Node's `fetch` would add milliseconds of its own to each reply. */
function readJson(url: string, agent: Agent, cookie: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const request = get(url, { agent, headers: { cookie, 'accept-encoding': 'gzip' } }, (response) => {
      if (response.statusCode !== 200)
        reject(new Error(`${url} answered ${response.statusCode ?? 'nothing'}`));
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.once('end', () => {
        const body = Buffer.concat(chunks);
        resolve(JSON.parse(String(response.headers['content-encoding'] ? gunzipSync(body) : body)));
      });
    });
    request.once('error', reject);
  });
}
