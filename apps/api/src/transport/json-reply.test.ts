import { once } from 'node:events';
import { get } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import compression from 'compression';
import express from 'express';
import { sendJson } from './json-reply';

const textOf = (length) => JSON.stringify('污'.repeat(length));
let server;

beforeAll(async () => {
  const app = express()
    .use(compression())
    .get('/:length', (request, response) =>
      sendJson(request, response, textOf(Number(request.params.length))),
    );
  await once((server = app.listen(0, '127.0.0.1')), 'listening');
});

afterAll(() => server.close().closeAllConnections());

it.each([
  [10, 'gzip', undefined],
  [5000, 'gzip, br', 'gzip'],
  [600_000, 'gzip', 'gzip'],
  [5000, undefined, undefined],
  [5000, 'gzip;q=0', undefined],
])('sends %d characters to a caller that accepts %s as %s', async (length, accepted, encoding) => {
  const headers = accepted ? { 'accept-encoding': accepted } : {};
  const [reply] = await once(
    get(`http://127.0.0.1:${server.address().port}/${length}`, { headers }),
    'response',
  );
  const body = await buffer(reply);
  expect(reply.headers['content-encoding']).toBe(encoding);
  expect(reply.headers).toMatchObject({
    'content-type': 'application/json; charset=utf-8',
    vary: 'Accept-Encoding',
  });
  expect(String(encoding ? gunzipSync(body) : body)).toBe(textOf(length));
});
