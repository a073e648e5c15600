import { reason } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { ana, hour, Plans, ruleMet, tainted, written } from './life.test-kit';

const oneOf = (...values) => fc.constantFrom(...values);
const cause = reason('kube_connection_refused');

export const wait = (patience, code = 'wait_workload') => ({ reason: reason(code), patience });
/** The clock of `Plans` starts on a Saturday at 02:00 UTC. */
export const nightly = { days: ['sat', 'sun'], start: '02:00', end: '04:00', timeZone: 'UTC' };

const move = fc.record({
  type: oneOf(
    ...['pause', 'resume', 'resume', 'release', 'skip', 'cancel', 'retry', 'refresh', 'apply', 'wait'],
    ...['recover', 'wave-done', 'begin', 'attend'],
    ...Array(4).fill(['batch', 'tend', 'report']).flat(),
  ),
  position: fc.nat(4),
  size: oneOf(1, 2),
  report: fc.record(
    {
      from: oneOf('waiting', 'emptying', 'out', 'returning'),
      to: oneOf('out', 'returning', 'done'),
      written: oneOf(written),
      waits: oneOf([wait('none')], [wait('limited')], [wait('endless')]),
    },
    { requiredKeys: [] },
  ),
  check: oneOf(
    {},
    {},
    {},
    { assessed: [{ clusterId: 'eu', growth: {} }] },
    { approvalReasons: ruleMet },
    { held: cause },
  ),
  proof: oneOf('recorded', 'open'),
});

export const rollingStory = fc.record({
  shape: oneOf({}, { startsIn: 2000 }, { window: nightly }, { startsIn: 3 * hour, window: nightly }),
  // Chance alone would seldom get as far as a pause at a node, or a window that has gone by.
  opening: oneOf('', '', 'batch report', 'batch wait wait tend tend tend day day').map(
    (types) =>
      types
        .match(/\w+/g)
        ?.map((type) => ({ type, position: 0, size: 2, report: { waits: [wait('none')] } })) ?? [],
  ),
  moves: fc.array(fc.noBias(move), { maxLength: 50, size: 'max' }),
});

export function playRolling({ shape: { startsIn, window }, opening, moves }, onTransition = () => undefined) {
  const plans = new Plans();
  plans.onTransition = onTransition;
  plans.add('p', {
    at: 'eu 0 eu 0 eu 1 us 2 us 2',
    rolling: { window },
    startAt: startsIn ? plans.in(startsIn) : null,
  });
  plans.act('p', 'apply');
  for (const { type, position, size, report, check, proof } of [...opening, ...moves]) {
    const { clusterId, subject, phase, uid } = plans.get('p').steps[position];
    const follows = { waiting: 'done', emptying: 'out', out: 'returning', returning: 'done' }[
      report.from ?? phase
    ];
    if (type === 'wait' || type === 'day') plans.wait(type === 'day' ? 24 * hour : hour);
    else if (type === 'batch') plans.takeBatch('p', size);
    else if (type === 'tend') plans.tend('p');
    else if (type === 'attend') plans.send('p', { type });
    else if (type === 'begin') plans.begin('p', { check });
    else if (type === 'report') {
      // The runner may be behind, but it writes only to a node that has been taken, and skips no phase.
      const write = phase === 'waiting' || report.from === 'waiting' ? undefined : report.written;
      plans.report('p', position, { ...report, to: report.to && follows, written: write });
    } else if (type === 'recover') plans.send('p', { type, clusterId, writes: [{ uid, ...tainted, proof }] });
    else if (type === 'wave-done') plans.send('p', { type, clusterId, fault: null });
    else plans.act('p', type, ana, { check, clusterId, cluster: clusterId, node: subject.name });
  }
  return plans;
}
