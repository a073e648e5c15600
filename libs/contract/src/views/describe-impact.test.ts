import { renderReason } from '../messages/render-reason';
import { impact as impactShape } from '../operations/impact';
import { headlineOf, storiesOf } from './describe-impact';
import { draftImpact } from './draft-impact';

const lists = `unknown evictions workloads pending outages notJudged displaced mayBeDescheduled stranded budgets
  waitsOn capacity loops reEvicted daemonSets gains rescued`;
const harmless = { complete: true, ...Object.fromEntries(lists.split(/\s+/).map((name) => [name, []])) };
const why = { code: 'impact_pods_unreadable', params: {} };

/** A workload in the namespace of its name, which loses one pod. */
function losing(name, fate, [readyBefore, readyDuring, readyAfter], pending) {
  const named = { kind: 'Deployment', namespace: name, name, group: name };
  const pod = { namespace: name, pod: `${name}-1`, node: 'n1', afterSeconds: 0, cause: 'taint', taint: 'a' };
  return {
    evictions: [{ ...pod, workload: named, fate }],
    workloads: [{ ...named, evicted: 1, fate, readyBefore, readyDuring, readyAfter, destinations: [] }],
    outages: readyDuring === 0 ? [{ ...named, lasting: readyAfter === 0 }] : [],
    pending: pending ? [{ ...named, pods: 1, atLeast: 1, atMost: 1, reasons: [why], ...pending }] : [],
    notJudged: fate === 'not-judged' ? [{ ...named, pods: 1, reasons: [why] }] : [],
  };
}

function impactOf(parts, sees) {
  const clusters = parts.map((part) => ({
    cluster: 'eu',
    impact: { ...harmless, ...part },
    observedAt: null,
    sees,
  }));
  return impactShape.parse(draftImpact(clusters));
}

const redis = losing('redis', 'no-node', [1, 0, 0], { certain: true });
const gateway = losing('gateway', 'replaced', [1, 0, 1]);
const web = losing('web', 'replaced', [3, 2, 3]);
const tight = losing('tight', 'may-stay-pending', [3, 2, 2], { certain: false, atLeast: 0 });
const fargate = { ...losing('fargate', 'not-judged', [3, 2, 2]), complete: false };
const budget = { namespace: 'web', name: 'web', healthy: 3, desiredHealthy: 3, allowed: 0, evicted: 1 };

it.each([
  ['good', 'No pod is deleted, no workload loses its last node, and no budget breaks.', [{}]],
  ['warn', 'Unknown: no harm was found, but not everything could be judged.', [{ complete: false }]],
  ['good', 'No workload goes down. 1 pod moves without harm.', [web]],
  [
    'warn',
    '1 workload is not sure to recover.',
    [{ ...web, loops: [{ ...web.workloads[0], taint: 'a', afterSeconds: 5, nodes: 1 }] }],
  ],
  ['bad', '1 workload will be down briefly.', [gateway]],
  ['bad', '1 pod may stay Pending.', [tight]],
  [
    'warn',
    '1 workload is not sure to recover. Not everything could be judged, so it may be worse.',
    [fargate],
  ],
  ['bad', 'The drain can never finish.', [{ ...web, waitsOn: [{ ...budget, stuck: why }] }]],
  [
    'bad',
    '2 workloads will be down (1 of them briefly) and 1 pod will stay Pending. 1 pod moves without harm.',
    [web, gateway, redis],
  ],
])('leads with a %s "%s"', (tone, text, parts) => {
  const headline = headlineOf(impactOf(parts));
  expect([headline.tone, `${headline.text} ${headline.more}`.trim()]).toEqual([tone, text]);
  expect(headlineOf(impactOf(parts), 'zh').text).toMatch(/^[^_{]+。$/);
});

it('tells of the worst workloads first', () => {
  const told = storiesOf(impactOf([web, tight, gateway, redis])).map(({ name, harm, ready, events }) => [
    `${name} ${harm} ${ready.join('>')}`,
    ...events.map((event) => renderReason(event)),
  ]);
  expect(told).toEqual([
    ['redis down 1>0', '1 pod stays Pending.'],
    ['gateway briefly-down 1>0>1', 'Its only ready pod goes, so it is down until a new one is ready.'],
    ['tight unsure 3>2>?', '1 pod may stay Pending.'],
    ['web moves 3>2>3'],
  ]);
});

it('counts hidden harm, names none of it, and never calls it harmless', () => {
  const impact = impactOf([web, redis, fargate], (namespace) => namespace === 'web');
  expect(impact).toMatchObject({
    counts: { evictions: 3, pending: 1 },
    hidden: { evictions: 2, outages: 1 },
  });
  expect(JSON.stringify(impact)).not.toMatch(/redis|fargate/);
  expect(headlineOf(impactOf([web], () => false))).toMatchObject({
    tone: 'warn',
    text: '1 pod will be deleted.',
  });
});

it('still words a notice that the last release stored', () => {
  expect(renderReason({ code: 'notice_plan_failed', params: { changes: 'cordon' } })).toBe('failed: cordon');
});
