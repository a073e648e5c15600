import { renderReason } from '@taintdeck/contract';
import { noticeOf } from './plan-news';

const changes = [{ namespace: null, text: 'a:NoExecute' }];
const harm = { namespace: 'shop', evictions: 3, stranded: 0, budgets: 0, neverReturn: 0 };

const outcomes = [{ namespace: 'shop', brief: 0, degraded: 0, unsure: 0, uncertain: 0, moves: 3, risks: 0 }];

it.each([
  ['no harm', { outcomes }, { pending: 0, outages: 0 }, 'No workload goes down. 3 pods move without harm.'],
  [
    'both harms',
    { outcomes },
    { pending: 2, outages: 1 },
    '1 workload will be down and 2 pods will stay Pending. 3 pods move without harm.',
  ],
  [
    'an incomplete impact',
    { complete: false },
    { pending: 0, outages: 0 },
    '3 pods will be deleted. Not everything could be judged, so it may be worse.',
  ],
  ['a plan of the last release', {}, {}, '3 pods will be deleted. Whether they come back was not judged.'],
])('words %s as the plan’s page does', (_, fields, counts, lead) => {
  const summary = { changes, complete: true, counts: [{ ...harm, ...counts }], ...fields };
  const { detail } = noticeOf({
    status: 'awaiting_approval',
    author: { type: 'user', name: 'ana' },
    reason: 'Why',
    summary,
  });
  expect(renderReason(detail)).toBe(`awaits approval: a:NoExecute. Predicted: ${lead}`);
  expect(detail.params).toMatchObject({ pending: counts.pending ?? 0, outages: counts.outages ?? 0 });
});

it.each([
  [{ type: 'user', name: 'ana' }, 'Plan by ana: Why', 'ana 的计划：Why'],
  [{ type: 'token', name: 'ana', owner: 'bo' }, "Plan by bo's token ana: Why", 'bo 的令牌 ana 的计划：Why'],
])('names the author %j', (author, english, chinese) => {
  const { title } = noticeOf({ status: 'failed', author, reason: 'Why', summary: { changes, counts: [] } });
  expect([renderReason(title), renderReason(title, 'zh')]).toEqual([english, chinese]);
});

describe('a cause', () => {
  const row = { cluster: 'eu', author: { type: 'user', name: 'ana' }, reason: 'Why', summary: { changes } };
  const fault = { code: 'kube_unreachable', params: { server: 'https://10.0.0.1:6443', cause: 'refused' } };
  const wait = { reason: { code: 'wait_cluster', params: {} }, cause: fault };

  it.each([
    ['plan.paused', { status: 'paused', pause: { by: null, node: null, wait } }],
    ['plan.failed', { status: 'failed', scheduledFault: fault }],
  ])('of %s names the cluster and not its address', (type, plan) => {
    const notice = noticeOf({ ...row, ...plan });
    expect(notice).toMatchObject({ type, detail: { params: { server: 'eu' } } });
    expect(JSON.stringify(notice)).not.toContain('10.0.0.1');
  });

  it('names no node of another cluster', () => {
    const outcome = { code: 'start_refused', params: { causeCode: 'node_held', node: 'us-1', planId: 'p' } };
    const told = (outcomeElsewhere) =>
      JSON.stringify(noticeOf({ ...row, status: 'failed', unstarted: true, outcome, outcomeElsewhere }));
    expect([told(false).includes('us-1'), told(true).includes('us-1')]).toEqual([true, false]);
  });
});
