import { podFates } from '@taintdeck/scheduling';
import { renderReason } from '../messages/render-reason';
import { impact as impactShape } from '../operations/impact';
import { headlineOf, tellImpact } from './describe-impact';
import { freeRoom } from './describe-pools';
import { draftImpact } from './draft-impact';
import { ListWindow } from './list-window';

const lists = `unknown evictions workloads pending outages notJudged displaced mayBeDescheduled stranded budgets
  waitsOn capacity loops reEvicted daemonSets gains rescued`;
const harmless = { complete: true, ...Object.fromEntries(lists.split(/\s+/).map((name) => [name, []])) };
const why = { code: 'impact_pods_unreadable', params: {} };

/** A workload in the namespace of its name, which loses one pod. */
function losing(name, fate, [readyBefore, readyDuring, readyAfter], pending, kind = 'Deployment') {
  const named = { kind, namespace: name, name, group: name };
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
    scope: sees && { sees, everything: false },
  }));
  return impactShape.parse(draftImpact(clusters));
}

const redis = losing('redis', 'no-node', [1, 0, 0], { certain: true });
const gateway = losing('gateway', 'replaced', [1, 0, 1]);
const web = losing('web', 'replaced', [3, 2, 3]);
const tight = losing('tight', 'may-stay-pending', [3, 2, 2], { certain: false, atLeast: 0 });
const fargate = { ...losing('fargate', 'not-judged', [3, 2, 2]), complete: false };
const agent = losing('agent', 'not-replaced', [8, 7, 7], null, 'DaemonSet');
const storyOf = (impact, locale = 'en') =>
  tellImpact(impact, { locale, duration: (seconds) => `${seconds}s` });
const foldsOf = (impact) =>
  storyOf(impact).folds.map(({ label, subject, text }) =>
    [label, subject, text].map((one) => renderReason(one)).join(' | '),
  );
const budget = { namespace: 'web', name: 'web', healthy: 3, desiredHealthy: 3, allowed: 0, evicted: 1 };
const overBudget = { ...web, workloads: [{ ...web.workloads[0], breaks: ['web'] }], budgets: [budget] };

it.each([
  ['good', 'No pod is deleted, no workload loses its last node, and no budget breaks.', [{}]],
  ['warn', 'Unknown: no harm was found, but not everything could be judged.', [{ complete: false }]],
  ['good', 'No workload goes down. 1 pod moves without harm.', [web]],
  [
    'warn',
    '1 workload is not sure to recover.',
    [{ ...web, loops: [{ ...web.workloads[0], taint: 'a', afterSeconds: 5, nodes: 1 }] }],
  ],
  [
    'warn',
    'No workload goes down. Some pods may be preempted, or evicted again and again.',
    [{ loops: [{ ...web.workloads[0], taint: 'a', afterSeconds: 5, nodes: 1 }] }],
  ],
  ['bad', '1 disruption budget will break.', [overBudget]],
  ['bad', '1 workload will be down briefly.', [gateway]],
  ['bad', '1 workload is not sure to recover and 1 pod may stay Pending.', [tight]],
  ['good', 'No workload goes down.', [agent]],
  [
    'bad',
    '1 workload will be down, 1 is not sure to recover, and 2 pods may stay Pending. 1 disruption budget will break.',
    [{ ...redis, budgets: [budget] }, tight],
  ],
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
  const told = storyOf(impactOf([web, tight, gateway, redis])).harmed.map(({ name, harm, ready, events }) => [
    `${name} ${harm} ${ready.join('>')}`,
    ...events.map((event) => renderReason(event)),
  ]);
  expect(told).toEqual([
    ['redis down 1>0', '1 pod stays Pending.'],
    ['gateway briefly-down 1>0>1', 'Its only ready pod goes, so it is down until a new one is ready.'],
    ['tight unsure 3>2>?', '1 pod may stay Pending.'],
  ]);
});

it('gives a workload that breaks its budget a row of its own, though every pod comes back', () => {
  const { harmed, folds } = storyOf(impactOf([overBudget]));
  expect(folds).toEqual([]);
  expect(
    harmed.map(({ tone, label, events }) => [tone, ...[label, ...events].map((one) => renderReason(one))]),
  ).toEqual([['warn', 'Over budget', 'It loses more pods at once than its disruption budget web allows.']]);
});

it('folds harmless moves and DaemonSets into a row each, with those that only lose nodes later', () => {
  const later = {
    kind: 'DaemonSet',
    namespace: 'logs',
    name: 'logs',
    now: 0,
    atNextRollout: 2,
    nodesAfter: 5,
  };
  const moved = { ...web, workloads: [{ ...web.workloads[0], destinations: [{ pool: 'spot', pods: 1 }] }] };
  const impact = impactOf([agent, moved, { daemonSets: [later] }, redis]);
  expect(foldsOf(impact)).toEqual([
    'Replaced | 1 workload | 1 pod moves to spot.',
    'Pods leave | 2 DaemonSets | 1 pod goes. It served only its own node, so it needs no other.',
  ]);
  expect(
    storyOf(impact).folds[1].stories.map(({ name, events }) => [
      name,
      ...events.map((one) => renderReason(one)),
    ]),
  ).toEqual([['agent'], ['logs', 'Loses 2 nodes at its next rollout. New pods can start on 5 nodes.']]);
});

it('tells of the pods that need no replacement in a preview of the first release, which has no workloads', () => {
  const loss = { ...agent.workloads[0], now: 1, atNextRollout: 0, nodesAfter: 7 };
  const done = losing('done', 'finished', [0, 0, 0], null, 'Job');
  const evictions = [agent, done, fargate].flatMap((one) => one.evictions);
  const impact = impactOf([{ evictions, notJudged: fargate.notJudged, daemonSets: [loss] }]);
  expect(foldsOf(impact)).toEqual([
    'Pods leave | 1 DaemonSet | 1 pod goes. It served only its own node, so it needs no other.',
    'Pods leave | 1 workload | 1 pod goes and needs no replacement.',
  ]);
  const { harmed, folds } = storyOf(impact);
  const podsIn = (stories) => stories.flatMap(({ pods }) => pods.map(({ pod }) => pod));
  expect([harmed, ...folds.map(({ stories }) => stories)].map(podsIn)).toEqual([
    ['fargate-1'],
    ['agent-1'],
    ['done-1'],
  ]);
});

it('keeps its counts when the lists are cut short', () => {
  const whole = impactOf([gateway, tight, web, losing('api', 'replaced', [2, 1, 2]), agent]);
  const cut = new ListWindow({ listLimit: 1 }).cutEach(whole);
  expect(cut.workloads).toHaveLength(1);
  expect([headlineOf(cut), foldsOf(cut)]).toEqual([headlineOf(whole), foldsOf(whole)]);
  expect(headlineOf(cut).more).toBe('2 pods move without harm.');
});

it('calls nothing harmless in a list of plans that an earlier release stored', () => {
  expect(headlineOf({ ...impactOf([web]), outcomes: null })).toEqual({
    tone: 'warn',
    text: '1 pod will be deleted.',
    more: '',
  });
});

it.each(['en', 'zh'])('has words of its own in %s for each fate of a pod', (locale) => {
  const { wordsOf } = storyOf(impactOf([web]), locale);
  const texts = podFates.map((fate) =>
    renderReason(wordsOf({ fate, cause: 'taint', afterSeconds: 0 }).fate, locale),
  );
  expect(new Set(texts).size).toBe(podFates.length);
});

describe('the drawings', () => {
  const flow = (namespace, outcome, to, pods) => ({ namespace, from: 'general', outcome, to, pods });
  const side = (free, openNodes = 2) => {
    const amounts = { allocatable: 8000, requested: 1000, free };
    return { nodes: 2, openNodes, cpu: amounts, memory: null, pods: amounts };
  };
  const drawn = {
    flows: [
      flow('web', 'moved', 'spot', 2),
      flow('vault', 'moved', 'spot', 3),
      flow('vault', 'pending', null, 1),
    ],
    room: [
      { pool: 'gpu', taints: [], before: side(7000), after: side(7000) },
      { pool: 'pool-10', taints: [], before: side(7000), after: side(1990) },
      { pool: 'pool-2', taints: [], before: side(7000), after: side(5000) },
      { pool: 'system', taints: [], before: side(7000), after: side(0, 0) },
    ],
  };

  it('add up the namespaces, and put the worst first', () => {
    const { flows, room } = impactOf([drawn]);
    expect(flows.map(({ outcome, pods }) => `${outcome} ${pods}`)).toEqual(['pending 1', 'moved 5']);
    expect(room.map(({ pool }) => pool)).toEqual(['system', 'pool-2', 'pool-10', 'gpu']);
  });

  it('leave out the pods that the reader may not see, and their number', () => {
    const { flows, room } = impactOf([drawn], (namespace) => namespace === 'web');
    expect(flows).toEqual([{ cluster: 'eu', from: 'general', outcome: 'moved', to: 'spot', pods: 2 }]);
    expect(room.flatMap(({ before, after }) => [before.pods, after.pods])).toEqual(Array(8).fill(null));
  });

  it('are null, not empty, for a plan of an earlier release', () => {
    expect(impactOf([web, drawn])).toMatchObject({ flows: null, room: null });
  });

  it('round free room down, and never give what is unknown as free', () => {
    const room = impactOf([drawn]).room[2];
    const told = (resource, complete) => renderReason(freeRoom(room, resource, { complete }));
    expect([told('cpu', true), told('cpu', false), told('memory', true)]).toEqual([
      '7 → 1.9 free',
      'perhaps 7 → 1.9 free',
      'Unknown',
    ]);
  });
});

it('counts hidden harm, names none of it, and never calls it harmless', () => {
  const impact = impactOf([web, redis, fargate], (namespace) => namespace === 'web');
  expect(impact).toMatchObject({
    counts: { evictions: 3, pending: 1 },
    hidden: { evictions: 2, outages: 1 },
  });
  expect(JSON.stringify(impact)).not.toMatch(/redis|fargate/);
  expect(renderReason(storyOf(impact).hidden)).toBe(
    'In namespaces that you may not see, 1 workload will be down, 1 is not sure to recover, 1 pod will stay Pending, and 2 pods will be deleted.',
  );
  expect(headlineOf(impactOf([web], () => false))).toMatchObject({
    tone: 'warn',
    text: '1 pod will be deleted.',
  });
});

it('still words a notice that the last release stored', () => {
  expect(renderReason({ code: 'notice_plan_failed', params: { changes: 'cordon' } })).toBe('failed: cordon');
  const told = (params) =>
    renderReason({ code: 'notice_plan_failed', params: { changes: 'cordon', ...params } });
  expect(told({ pending: 0, outages: 0, judged: 'all' })).toBe('failed: cordon');
  expect(told({ pending: 2, outages: 1, judged: 'part' })).toBe(
    'failed: cordon. Predicted: 1 workload will be down and 2 pods may stay Pending. Not everything could be judged, so it may be worse.',
  );
});
