import { findingsOf, stateOf } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { node, pod } from '@taintdeck/kube/records.test-kit';
import { findingsDueAt } from './findings-due';

const start = Date.parse('2027-01-01T00:00:00Z');
const instant = (seconds) => new Date(start + seconds * 1000).toISOString();
const optionsAt = (ms) => ({ now: new Date(ms), stuckAfterSeconds: 900, crowdedAfterSeconds: 200 });

function stateWith({ created, deleted, joined }) {
  const greedy = { containers: [{ name: 'app', resources: { requests: { cpu: '1' } } }] };
  return stateOf([
    node('full', [], { allocatable: { cpu: 1000 } }),
    pod('holder', greedy, { nodeName: 'full', phase: 'Running' }),
    pod('waiting', greedy, { createdAt: instant(created) }),
    node('dead', ['node.kubernetes.io/unreachable:NoExecute']),
    pod('leaving', {}, { nodeName: 'dead', terminating: true, details: { deletedAt: instant(deleted) } }),
    node('new', ['node.cilium.io/agent-not-ready:NoSchedule'], { createdAt: instant(joined) }),
  ]);
}

it('names each instant at which time alone changes the findings, and then no more', () => {
  const seconds = fc.integer({ min: 0, max: 1000 });
  fc.assert(
    fc.property(fc.record({ created: seconds, deleted: seconds, joined: seconds }), (times) => {
      const state = stateWith(times);
      const rulesAt = (ms) => findingsOf(state, optionsAt(ms)).map(({ rule }) => rule);
      let now = start;
      for (let dueAt; (dueAt = findingsDueAt(state, optionsAt(now))) < Infinity; now = dueAt + 1) {
        expect(rulesAt(Math.max(now, dueAt - 1))).toEqual(rulesAt(now));
        expect(rulesAt(dueAt + 1)).not.toEqual(rulesAt(dueAt - 1));
      }
      expect(rulesAt(now + 1e9)).toEqual(rulesAt(now));
      expect(rulesAt(now)).toEqual(
        expect.arrayContaining(['unschedulable', 'pending-pod', 'stuck-terminating', 'stuck-taint']),
      );
    }),
    { seed: 1, numRuns: 30 },
  );
});
