import { once } from 'node:events';
import { get } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import express from 'express';
import { sendEvents } from './streamed-reply';

const { jest } = import.meta;

afterEach(() => jest.useRealTimers());

it('stops taking events for a reader that has stopped, and drops it after half a minute', async () => {
  let taken = 0;
  let sending;
  async function* endless() {
    for (; ; await nextTurn()) yield [taken++, 'x'.repeat(2 ** 20)];
  }
  const app = express().get('/', (_request, response) => {
    const ended = new AbortController();
    response.once('close', () => ended.abort());
    sending = sendEvents(response, endless(), ended.signal).then(() => response.destroyed);
  });
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const [asleep] = await once(get(`http://127.0.0.1:${server.address().port}/`), 'response');
  asleep.on('error', () => undefined).socket.pause();

  for (let turn = 0; turn < 2000; turn++) await nextTurn();
  expect(taken).toBeLessThan(64);
  jest.advanceTimersByTime(30_000);
  expect(await sending).toBe(true);
  asleep.destroy();
  server.close();
});
