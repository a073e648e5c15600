import { fieldsOf } from '@taintdeck/planning';
import { outsider } from '../records/attribution';
import { PendingWrites } from './pending-writes';
import { changesOfKnown } from './record-keeping';

const subject = { kind: 'Node', namespace: null, name: 'n1' };
const author = { ...outsider, actorType: 'user', actorName: 'on-call', planId: 'plan' };
const node = (keys) =>
  fieldsOf({ taints: [...keys].map((key) => ({ key, effect: 'NoSchedule' })), unschedulable: false });
const keysOf = (taints) =>
  taints
    .map(({ key }) => key)
    .sort()
    .join('');

/** Our write adds `p` to a node that held `held`; `answered` is the version in its reply, if one came. */
function recordsOf({ recorded, held = recorded, answered, seen, version, uid = 'uid', manager = null }) {
  const pending = new PendingWrites();
  const after = node(`p${held}`);
  const reply = answered ? { resourceVersion: answered, fields: after, at: '' } : null;
  pending.add({
    id: 'intent',
    intent: { subject, uid: 'uid', author, before: node(held), after },
    reply,
    since: 0,
  });
  const observation = {
    uid,
    resourceVersion: version,
    fields: node(seen),
    pool: null,
    managerOf: () => manager,
  };
  const moment = { at: '', earliestAt: null, baseline: false, watched: true };
  const { changes } = changesOfKnown(pending, subject, node(recorded), observation, moment);
  return {
    changes: changes.map(
      ({ before, after, actorType, details }) =>
        `${keysOf(before)}>${keysOf(after)} ${details?.unconfirmedPlanId ? 'unconfirmed' : actorType}`,
    ),
    waiting: pending.all().length,
  };
}

describe('the author of a change', () => {
  it('is the plan when the echo has the version of its reply', () => {
    expect(recordsOf({ recorded: 'a', answered: '10', seen: 'ap', version: '10' })).toEqual({
      changes: ['a>ap user'],
      waiting: 0,
    });
  });

  it('is an outsider for a change just before ours, whose echo is still awaited', () => {
    expect(recordsOf({ recorded: '', held: 'a', answered: '10', seen: 'a', version: '9' })).toEqual({
      changes: ['>a external'],
      waiting: 1,
    });
  });

  it('is told apart from what others did before and after, when only a later list is seen', () => {
    expect(
      recordsOf({ recorded: '', held: 'a', answered: '10', seen: 'abp', version: '12' }).changes,
    ).toEqual(['>a external', 'a>ap user', 'ap>abp external']);
  });

  it.each([
    ['kubectl-taint', 'external'],
    ['taintdeck', 'user'],
    [null, 'unconfirmed'],
  ])('of an unanswered write’s very edit, last managed by %s, is %s', (manager, actor) => {
    expect(recordsOf({ recorded: 'a', seen: 'ap', version: '10', manager })).toEqual({
      changes: [`a>ap ${actor}`],
      waiting: 0,
    });
  });

  it('is whoever manages the cordon, when an unanswered one is seen together with its taint', () => {
    const pending = new PendingWrites();
    const intent = { subject, uid: 'uid', author, before: { cordon: false }, after: { cordon: true } };
    pending.add({ id: 'intent', intent, reply: null, since: 0 });
    const fields = { ...node('u'), cordon: true };
    const seen = { uid: 'uid', resourceVersion: '10', fields, managerOf: () => 'kubectl' };
    expect(pending.explain(subject, node(''), seen).stages).toMatchObject([{ author: outsider }]);
  });

  it('is kept when somebody undid the write before it was seen', () => {
    expect(recordsOf({ recorded: 'a', answered: '10', seen: 'a', version: '11' }).changes).toEqual([
      'a>ap user',
      'ap>a external',
    ]);
  });

  it.each([
    ['taintdeck', 'user'],
    ['kubectl-taint', 'unconfirmed'],
    [null, 'unconfirmed'],
  ])('of an unanswered write’s edit among others, last managed by %s, is %s', (manager, actor) => {
    expect(recordsOf({ recorded: 'a', seen: 'abp', version: '12', manager })).toEqual({
      changes: [`a>ap ${actor}`, 'ap>abp external'],
      waiting: 0,
    });
  });

  it('is not the plan after a crash, if its write never arrived or the node is another', () => {
    expect(recordsOf({ recorded: 'a', seen: 'ab', version: '12' })).toEqual({
      changes: ['a>ab external'],
      waiting: 1,
    });
    expect(recordsOf({ recorded: 'a', seen: 'ap', version: '12', uid: 'other' }).changes).toEqual([
      'a>ap external',
    ]);
  });
});
