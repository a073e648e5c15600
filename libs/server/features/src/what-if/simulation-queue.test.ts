import { mostWaiting, SimulationQueue } from './simulation-queue';

const staying = new AbortController().signal;

/** A simulation that goes on until `end` is called. */
function held(result) {
  const run = { started: 0, ended: false, end: () => (run.ended = true), simulation };
  let announce;
  run.running = new Promise((resolve) => (announce = resolve));
  function* steps() {
    run.started++;
    announce();
    while (!run.ended) yield;
    return result;
  }
  async function simulation() {
    return steps();
  }
  return run;
}

let queue;
beforeEach(() => {
  queue = new SimulationQueue('eu');
});

it('runs one at a time, and equal requests as one', async () => {
  const [first, second] = [held('first'), held('second')];
  const replies = [
    queue.run('a', staying, first.simulation),
    queue.run('b', staying, second.simulation),
    queue.run('a', staying, first.simulation),
  ];
  await first.running;
  await new Promise(setImmediate);
  expect(second.started).toBe(0);
  first.end();
  second.end();
  expect((await Promise.all(replies)).map(({ result }) => result)).toEqual(['first', 'second', 'first']);
  expect(first.started).toBe(1);

  await queue.run('a', staying, first.simulation);
  expect(first.started).toBe(2);
});

it('stops only once every caller has gone, and never starts for those who left while waiting', async () => {
  const [shared, abandoned, queued] = [held('shared'), held('abandoned'), held('queued')];
  const [early, late] = [new AbortController(), new AbortController()];
  const replies = Promise.allSettled([
    queue.run('a', early.signal, shared.simulation),
    queue.run('a', staying, shared.simulation),
    queue.run('b', late.signal, abandoned.simulation),
    queue.run('c', late.signal, queued.simulation),
  ]);
  await shared.running;
  early.abort();
  await new Promise(setImmediate);
  shared.end();
  await abandoned.running;
  late.abort();
  expect((await replies).map(({ value, reason }) => value?.result ?? reason.reason.code)).toEqual([
    'shared',
    'shared',
    'what_if_abandoned',
    'what_if_abandoned',
  ]);
  expect(queued.started).toBe(0);
});

it('refuses a new simulation while the line is full, but lets an equal one join', async () => {
  const run = held('done');
  const ask = (key) => queue.run(String(key), staying, run.simulation);
  const replies = Array.from({ length: 1 + mostWaiting }, (_, index) => ask(index));
  expect(() => ask('another')).toThrow(`${mostWaiting} simulations of eu are already waiting`);
  replies.push(ask(3));
  run.end();
  await Promise.all(replies);
  expect((await ask('another')).result).toBe('done');
});

it('goes on after a simulation that fails', async () => {
  const next = held('next');
  next.end();
  await expect(queue.run('a', staying, () => Promise.reject(new Error('Broken')))).rejects.toThrow('Broken');
  expect((await queue.run('a', staying, next.simulation)).result).toBe('next');
});
