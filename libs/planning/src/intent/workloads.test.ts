import { formatToleration } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { tolerationsField } from '../fields/tolerations';
import { decide as decideStep } from './intent';

const tolerationsWith = (...keys) =>
  fc.array(
    fc
      .tuple(
        fc.constantFrom(...keys),
        fc.constantFrom({}, { tolerationSeconds: 5 }, { effect: 'NoSchedule' }),
      )
      .map(([key, rest]) => ({ ...(key && { key }), operator: 'Exists', effect: 'NoExecute', ...rest })),
    { maxLength: 4 },
  );
const [ours, theirs, any] = [
  tolerationsWith('a', 'b'),
  tolerationsWith('x', 'y'),
  tolerationsWith('a', 'b', ''),
];
const texts = (list) => list.map(formatToleration);
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 1000 });

const decide = (from, to, tolerations) =>
  decideStep({ intent: { type: 'workload', from, to, named: [] } }, { template: { tolerations } });
const undoTolerations = (before, after, present) => {
  const { value: list, kept } = tolerationsField.undo(before, [after], present);
  return { list, kept };
};
/** All that decides what a list does about a taint with this key. */
const rivalsFor = (key, list) => texts(list.filter((entry) => (entry.key ?? key) === key));

describe('a workload’s intent', () => {
  it('writes exactly the wanted list over the previewed one, and nothing twice', () => {
    holds(any, any, any, (from, to, present) => {
      expect(texts(decide(from, to, from).after?.tolerations ?? from)).toEqual(texts(to));
      const written = decide(from, to, present).after?.tolerations;
      if (written) expect(decide(from, to, written).outcome).toBe('reached');
    });
  });

  it('makes the whole edit, its order too, wherever a colleague has put entries for other keys', () => {
    holds(ours, ours, theirs, fc.nat(4), (from, to, others, at) => {
      const present = from.toSpliced(at, 0, ...others);
      const decision = decide(from, to, present);
      const written = decision.after?.tolerations ?? present;
      expect(decision.outcome).not.toBe('conflict');
      expect(texts(written.filter(({ key }) => key < 'x'))).toEqual(texts(to));
      expect(texts(written.filter(({ key }) => key >= 'x'))).toEqual(texts(others));
    });
  });

  it('whatever others did, is a conflict or leaves each key as one side wanted it', () => {
    holds(any, any, any, (from, to, present) => {
      const decision = decide(from, to, present);
      if (decision.outcome === 'conflict') return expect(texts(present)).not.toEqual(texts(from));
      const written = decision.after?.tolerations ?? present;
      for (const key of 'abc') {
        const [was, wanted, is, will] = [from, to, present, written].map((list) =>
          rivalsFor(key, list).join(),
        );
        expect(will).toBe(was === wanted ? is : wanted);
        expect([was, will].includes(is)).toBe(true);
      }
    });
  });

  it('needs the right to each entry that it adds, removes or moves, and to no other', () => {
    const list = fc.array(fc.constantFrom(...[...'abcd'].map((key) => ({ key, operator: 'Exists' }))), {
      maxLength: 6,
    });
    const rightsFor = (from, to) =>
      tolerationsField.rights({ from, to, named: [] }).map(({ toleration }) => toleration);
    holds(list, list, (before, after) => {
      const touched = new Set(rightsFor(before, after));
      const untouched = (entries) => entries.filter((entry) => !touched.has(entry));
      expect(untouched(after)).toEqual(untouched(before));
      expect(rightsFor(before, [...before, ...after])).toEqual(after);
    });
  });
});

describe('undoing tolerations', () => {
  it('restores the list exactly when nothing has happened since', () => {
    holds(any, any, (before, after) => {
      expect(undoTolerations(before, after, after)).toEqual({ list: before, kept: [] });
    });
  });

  it('never drops an entry that was added later', () => {
    holds(any, any, theirs, (before, after, later) => {
      const { list } = undoTolerations(before, after, [...after, ...later]);
      expect(texts(list).sort()).toEqual(texts([...before, ...later]).sort());
    });
  });

  it('never makes more copies of an entry than the list had before or has now', () => {
    holds(any, any, any, (before, after, present) => {
      const { list } = undoTolerations(before, after, present);
      for (const text of texts(list)) {
        const [was, is, will] = [before, present, list].map(
          (one) => texts(one).filter((other) => other === text).length,
        );
        expect(will).toBeLessThanOrEqual(Math.max(was, is));
      }
    });
  });
});
