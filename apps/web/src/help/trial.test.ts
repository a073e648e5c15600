import { tips } from './tips';
import { firstTrial, judgeTrial } from './trial';

it.each([
  ['daemonSets', undefined, 'fits', null],
  ['exists', 'mismatch_key', 'blocked', null],
  ['emptyValue', 'mismatch_empty_value', 'blocked', null],
  ['emptyEffect', undefined, 'fits', null],
  ['preference', 'mismatch_key', 'discouraged', null],
  ['seconds', undefined, 'evicted-later', 0],
  ['keyLength', undefined, 'fits', null],
] as const)('the trial of the tip %s shows what the tip says', (name, mismatch, fit, seconds) => {
  const { outcome } = judgeTrial(tips[name]);
  expect([outcome?.mismatch?.code, outcome?.fit, outcome?.evictedAfterSeconds]).toEqual([
    mismatch,
    fit,
    seconds,
  ]);
});

it.each([
  [{ taint: 'a=b:noschedule' }, 'taint_effect_unsupported'],
  [{ taint: 'a=b:NoSchedule-' }, 'playground_taint_removal'],
  [{ seconds: '1.5' }, 'playground_seconds_malformed'],
  [{ seconds: '5' }, 'toleration_seconds_need_no_execute'],
  [{ operator: 'Exists' }, 'toleration_exists_with_value'],
  [{ operator: 'Gt', value: '3' }, 'toleration_comparison_off'],
])('gives no verdict for %j, and says why', (typed, code) => {
  const { outcome, problems } = judgeTrial({ ...firstTrial, ...typed });
  expect([outcome, [...problems.values()].map((problem) => problem.code)]).toEqual([null, [code]]);
});
