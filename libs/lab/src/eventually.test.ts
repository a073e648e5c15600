import { eventually } from './eventually';

const briefly = { timeoutMs: 20, intervalMs: 1 };

describe('eventually', () => {
  it.each([undefined, null, false, 0, ''])('does not pass on %p', async (value) => {
    const waiting = eventually(() => value, { ...briefly, what: 'the pod' });
    await expect(waiting).rejects.toThrow(`Still ${String(value)} after 20 ms: the pod`);
  });

  it('waits until a search finds something, and gives it', async () => {
    const seen = [];
    const find = () => seen.push(seen.length) && seen.find((each) => each === 3);
    expect(await eventually(find, { intervalMs: 1 })).toBe(3);
  });

  it('repeats a block of assertions until they hold', async () => {
    let calls = 0;
    await eventually(() => expect(++calls).toBe(3), { intervalMs: 1 });
    expect(calls).toBe(3);
  });

  it('fails with the assertion that never held', async () => {
    const waiting = eventually(() => expect('Pending').toBe('Running'), briefly);
    await expect(waiting).rejects.toThrow('Running');
  });

  it('does not take assertions that hold for a condition that does not', async () => {
    const check = () => {
      expect([]).toHaveLength(0);
      return false;
    };
    await expect(eventually(check, briefly)).rejects.toThrow('Still false');
  });
});
