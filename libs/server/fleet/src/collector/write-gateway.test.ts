import { WriteGateway } from './write-gateway';

const intent = {
  subject: { kind: 'Node', namespace: null, name: 'a' },
  uid: 'a',
  author: {},
  before: {},
  after: {},
};

/** Gives what happened to a write, in order. `whileWaiting` runs between its first commit and its turn. */
async function eventsOf(whileWaiting) {
  const events = [];
  const world = { obstacle: null, leaseMoved: false };
  const journal = {
    closed: false,
    heldAt: -Infinity,
    append: (entry) => events.push(entry.intent ? 'store' : entry.resolvedIntents ? 'forget' : 'prove'),
    async flushed() {
      if (world.leaseMoved) throw new Error('lease lost');
      journal.heldAt = performance.now();
    },
  };
  const writes = new WriteGateway(
    journal,
    { hold: () => () => undefined },
    { now: () => new Date() },
    () => world.obstacle,
  );
  await writes
    .write(intent, {
      inTurn(work) {
        whileWaiting(journal, world);
        return work();
      },
      async send() {
        events.push('send');
        return { outcome: 'gone' };
      },
    })
    .catch((error) => events.push(error.message));
  return events;
}

describe('a write that has waited for its turn', () => {
  it('is sent on the strength of its first commit while that is recent', async () => {
    expect(await eventsOf((journal) => (journal.heldAt = Infinity))).toEqual(['store', 'send', 'forget']);
  });

  it('proves the lease again when its proof is old', async () => {
    const lapse = (journal) => (journal.heldAt -= 1000);
    expect(await eventsOf(lapse)).toEqual(['store', 'prove', 'send', 'forget']);
  });

  it('is not sent when the lease has moved', async () => {
    const move = (journal, world) => ([journal.heldAt, world.leaseMoved] = [-Infinity, true]);
    expect(await eventsOf(move)).toEqual(['store', 'prove', 'forget', 'lease lost']);
  });

  it('is not sent when the cluster has been replaced', async () => {
    const replace = (_journal, world) => (world.obstacle = new Error('replaced'));
    expect(await eventsOf(replace)).toEqual(['store', 'forget', 'replaced']);
  });
});
