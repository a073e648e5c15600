import { node } from '@taintdeck/kube/records.test-kit';
import { reason, stateOf } from '@taintdeck/scheduling';
import { decide } from '../intent/intent';
import { draftReversal } from './draft-reversal';

const repair = { key: 'repair', effect: 'NoSchedule' };
const change = {
  subject: { kind: 'Node', namespace: null, name: 'n1' },
  uid: 'n1',
  before: { taints: [], cordon: false },
  after: { taints: [repair], cordon: true },
};

const [untouched, written] = [
  stateOf([node('n1')]),
  stateOf([node('n1', ['repair:NoSchedule'], { unschedulable: true })]),
];
const stepFrom = (fault) =>
  draftReversal({ cluster: { id: 'c' }, state: untouched, fault }, [change]).steps[0];

it('has nothing to undo where fresh state shows that the change is gone', () => {
  expect(stepFrom(null).status).toBe('unchanged');
});

it('undoes a write that the last known state of an unreachable cluster does not show yet', () => {
  const step = stepFrom(reason('cluster_not_fresh'));
  expect(decide(step, written.node('n1'))).toEqual({ outcome: 'write', after: change.before });
  expect(decide(step, untouched.node('n1'))).toEqual({ outcome: 'reached' });
});
