import { node } from '@taintdeck/lab';
import { decide } from '@taintdeck/planning';
import { reason } from '@taintdeck/scheduling';
import { stateOfObjects } from '@taintdeck/kube/state-of-objects.test-kit';
import { draftReversal } from './draft-reversal';

const repair = { key: 'repair', effect: 'NoSchedule' };
const deed = {
  subject: { kind: 'Node', namespace: null, name: 'n1' },
  uid: 'u1',
  before: { taints: [], cordon: false },
  after: { taints: [repair], cordon: true },
};

function stateWith(options) {
  const object = node('n1', options);
  return stateOfObjects([{ ...object, metadata: { ...object.metadata, uid: 'u1' } }]);
}

const [untouched, written] = [stateWith({}), stateWith({ taints: [repair], unschedulable: true })];
const stepFrom = (fault) => draftReversal({ cluster: { id: 'c' }, state: untouched, fault }, [deed]).steps[0];

it('has nothing to undo where fresh state shows that the change is gone', () => {
  expect(stepFrom(null).status).toBe('unchanged');
});

it('undoes a write that the last known state of an unreachable cluster does not show yet', () => {
  const step = stepFrom(reason('cluster_not_fresh'));
  expect(decide(step, written.node('n1'))).toEqual({ outcome: 'write', after: deed.before });
  expect(decide(step, untouched.node('n1'))).toEqual({ outcome: 'reached' });
});
