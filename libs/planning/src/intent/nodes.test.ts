import { formatTaint, taintEffects } from '@taintdeck/scheduling';
import fc from 'fast-check';
import { taintsField } from '../fields/taints';
import { decide as decideStep, shows } from './intent';
import { nodeIntent } from './node-intent';

const identityOf = ({ key, effect }) => `${key}:${effect}`;
const taintsWith = (...keys) =>
  fc.uniqueArray(
    fc.record(
      {
        key: fc.constantFrom(...keys),
        value: fc.constantFrom('1', '2'),
        effect: fc.constantFrom(...taintEffects),
      },
      { requiredKeys: ['key', 'effect'] },
    ),
    { selector: identityOf, maxLength: 4 },
  );
const [ours, theirs] = [taintsWith('a', 'b'), taintsWith('x', 'y')];
const texts = (taints) => taints.map(formatTaint).sort();
const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 300 });

const nodeWith = (taints) => ({ taints, unschedulable: false });
const intentOf = (from, to) => nodeIntent(nodeWith(from), { taints: to, named: [] });
const decide = (intent, taints, { goal = 'final', written = null } = {}) =>
  decideStep({ intent, written }, nodeWith(taints), goal);
const listAfter = (intent, taints, stage?) => decide(intent, taints, stage).after?.taints ?? taints;

describe('a node’s intent', () => {
  it('is reached in one write that keeps other keys as they are, in order and with their times', () => {
    holds(ours, ours, theirs, (from, to, others) => {
      const intent = intentOf(from, to);
      const stamped = others.map((taint) => ({ ...taint, timeAdded: '2026-01-01T00:00:00Z' }));
      const written = listAfter(intent, [...stamped, ...from]);
      expect(texts(written)).toEqual(texts([...to, ...others]));
      expect(written.filter(({ key }) => key > 'b')).toEqual(stamped);
      expect(shows(intent, { taints: written })).toBe(true);
      expect(decide(intent, written)).toEqual({ outcome: 'reached' });
    });
  });

  it('is a conflict exactly when one of its keys is neither as previewed nor as wanted', () => {
    holds(ours, ours, ours, (from, to, present) => {
      const changedByOthers = ['a', 'b'].some((key) => {
        const [was, wanted, is] = [from, to, present].map((list) =>
          texts(list.filter((one) => one.key === key)).join(),
        );
        return was !== wanted && is !== was && is !== wanted;
      });
      expect(decide(intentOf(from, to), present).outcome === 'conflict').toBe(changedByOthers);
    });
  });

  it('goes through a fence without NoExecute to the same end, and can be undone from behind it', () => {
    holds(ours, ours, (from, rest) => {
      const [evicting, twin] = ['NoExecute', 'NoSchedule'].map((effect) => ({ key: 'c', effect }));
      const intent = { ...intentOf(from, [...rest, evicting]), fence: [twin] };
      const fenced = listAfter(intent, from, { goal: 'hold' });
      expect(texts(fenced)).toEqual(texts([...from, twin]));
      expect(texts(listAfter(intent, fenced, { written: {} }))).toEqual(texts([...rest, evicting]));
      expect(decide(intent, fenced).outcome).toBe('conflict');
      expect(texts(taintsField.undo(from, [[...rest, evicting], fenced], fenced).value)).toEqual(texts(from));
    });
  });
});

describe('undoing taints', () => {
  it('restores each key and effect that is as the change left it, and touches no other', () => {
    holds(ours, ours, ours, (before, after, present) => {
      const { value: list, kept } = taintsField.undo(before, [after], present);
      for (const identity of new Set([...before, ...after, ...present, ...list].map(identityOf))) {
        const [was, became, is, will] = [before, after, present, list].map((taints) =>
          texts(taints.filter((taint) => identityOf(taint) === identity)).join(),
        );
        expect(will).toBe(is === became ? was : is);
        expect(kept.map((text) => text.replace(/=\d/, '')).includes(identity)).toBe(
          new Set([was, became, is]).size === 3,
        );
      }
    });
  });
});
