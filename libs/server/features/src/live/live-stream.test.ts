import { LiveEvents, systemActor } from '@taintdeck/platform';
import { liveStream } from './live-stream';

it('keeps one event a topic for a reader that has stopped, however many are raised', async () => {
  const events = new LiveEvents({ embedded: null });
  let announce;
  events.listen = (listener) => ((announce = listener), () => undefined);
  const gone = new AbortController();
  const stream = liveStream(events, systemActor, gone.signal);
  await stream.next();

  for (let round = 0; round < 100_000; round++)
    announce({ topic: round % 2 ? 'nodes' : 'state', cluster: 'eu' });
  const topics = (await stream.next()).value.map(({ topic }) => topic);
  gone.abort();

  expect(topics).toEqual(['state', 'nodes']);
  expect((await stream.next()).done).toBe(true);
});
