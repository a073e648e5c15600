import { ApiClient } from './client';
import { applyPlan, listNodes } from './index';

const { jest } = import.meta;

beforeEach(() => jest.useFakeTimers({ now: 0 }));
afterEach(() => jest.restoreAllMocks().useRealTimers());

async function applyAgainst(codes) {
  const sentAt = [];
  jest.spyOn(globalThis, 'fetch').mockImplementation(async () => {
    const code = codes[sentAt.push(Date.now()) - 1];
    return Response.json({ code }, code && { status: 429, headers: { 'retry-after': '3' } });
  });
  const outcome = new ApiClient().call(applyPlan, { params: { id: 'a' } }).then(
    () => 'ok',
    (error) => error.reason.code,
  );
  await jest.advanceTimersByTimeAsync(60_000);
  return [await outcome, sentAt];
}

it('sends a request that was past its share again after Retry-After, a few times', async () => {
  expect(await applyAgainst(['too_many_requests'])).toEqual(['ok', [0, 3000]]);
  const [outcome, sentAt] = await applyAgainst(Array(9).fill('too_many_requests'));
  expect([outcome, sentAt.length]).toEqual(['too_many_requests', 5]);
});

it('does not repeat a wrong password', async () => {
  expect(await applyAgainst(['too_many_attempts'])).toEqual(['too_many_attempts', [0]]);
});

it('sends only the parameters that an operation takes', () => {
  expect(new ApiClient().urlOf(listNodes, { view: 'grid', limit: 5 })).toBe('/api/v1/nodes?limit=5');
});
