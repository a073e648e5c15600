import { formatToleration } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { undoTolerations } from './undo';
import { decideWorkload } from './workload-intent';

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
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 500 });

const decide = (from, to, present) => decideWorkload({ type: 'workload', from, to, named: [] }, present);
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

  it('keeps a colleague’s entries for other keys, and is a conflict with them only when it merely reorders', () => {
    holds(ours, ours, theirs, (from, to, others) => {
      const decision = decide(from, to, [...others, ...from]);
      if (decision.outcome === 'conflict') return expect(texts(from).sort()).toEqual(texts(to).sort());
      const written = decision.after?.tolerations ?? [...others, ...from];
      for (const key of 'abxy') expect(rivalsFor(key, written)).toEqual(rivalsFor(key, [...to, ...others]));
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
