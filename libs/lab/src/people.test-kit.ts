import { once } from 'node:events';
import type { Taintdeck } from './taintdeck-server';
import { WebSocket } from 'ws';

export const password = 'a-long-enough-password';

export const tokenIn = (link: string) => link.split('#token=')[1];

/** Request options that carry the cookie which a reply set. */
export function cookieFrom(reply) {
  return { token: null, headers: { cookie: reply.headers.getSetCookie()[0].split(';')[0] } };
}

export function signIn(server: Taintdeck, name: string, guess = password, headers = {}) {
  return server.request('POST', '/session', { name, password: guess }, { token: null, headers });
}

/** Invites someone, who accepts. The result also serves as the options of their requests. */
export async function join(server: Taintdeck, name: string, grants = [], groups = []) {
  const { user, link } = await server.call('POST', '/users', { name, grants, groups });
  const reply = await server.request(
    'POST',
    '/invite/accept',
    { token: tokenIn(link), password },
    { token: null },
  );
  return { id: user.id, ...cookieFrom(reply) };
}

export function mint(server: Taintdeck, name: string, grants, creator?) {
  return server.call('POST', '/tokens', { name, grants }, creator);
}

export const outcomeOf = ({ status, body }) => `${status} ${body?.code ?? ''}`.trim();

/** Speaks graphql-ws without a client library, which would hide what the server sends. */
export async function openSocket(server: Taintdeck, { token = null, headers = {} } = {}) {
  const socket = new WebSocket(`${server.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', {
    headers,
  });
  const messages = [];
  socket.setMaxListeners(Infinity);
  socket.on('message', (data) => messages.push(JSON.parse(String(data))));
  await once(socket, 'open');
  socket.on('error', () => undefined);
  socket.send(
    JSON.stringify({ type: 'connection_init', payload: token ? { authorization: `Bearer ${token}` } : {} }),
  );
  await once(socket, 'message');
  let operations = 0;
  return {
    socket,
    messages,
    /** Gives a function that waits for each reply in turn. */
    start(query: string, variables?: object) {
      const id = String(++operations);
      let taken = 0;
      socket.send(JSON.stringify({ id, type: 'subscribe', payload: { query, variables } }));
      return async () => {
        const mine = () => messages.filter((message) => message.id === id);
        while (mine().length <= taken) await once(socket, 'message');
        return mine()[taken++];
      };
    },
  };
}
