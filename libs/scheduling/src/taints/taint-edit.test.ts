import fc from 'fast-check';
import {
  applyTaintEdit,
  formatTaint,
  parseKubectlTaint,
  parseTaintSpecs,
  sameTaints,
  sameTolerations,
  taintEffects,
  validateTaints,
} from '../index';
import { exists, refusal, taint } from '../records.test-kit';

const edit = (taints, specs, overwrite = false) =>
  applyTaintEdit(taints, parseTaintSpecs(specs), { overwrite });

describe('taint specs', () => {
  it.each([
    ['k', 'taint_spec_needs_effect'],
    ['k=v', 'taint_spec_needs_effect'],
    ['k=v-', 'taint_spec_needs_effect'],
    ['k:', 'taint_spec_needs_effect'],
    ['k:-', 'taint_spec_needs_effect'],
    ['k=a=b:NoSchedule', 'taint_spec_malformed'],
    ['k:noschedule', 'taint_effect_unsupported'],
    ['k=a/b:NoSchedule-', 'value_malformed'],
    ['k=1:NoSchedule k=2:NoSchedule', 'taint_repeated'],
    ['k:NoSchedule k-', 'taint_added_and_removed'],
  ])('refuse %s', (specs, code) => {
    expect(refusal(() => parseTaintSpecs(specs.split(' ')))).toBe(code);
  });

  it('give only valid taints, which print back to themselves, whatever is typed', () => {
    const piece = fc.constantFrom('a', 'B', '=', ':', '-', '/', '.', ' ', '\n', ':NoSchedule', ':NoExecute');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
        if (refusal(() => parseTaintSpecs([pieces.join('')]))) return;
        const { add } = parseTaintSpecs([pieces.join('')]);
        expect(validateTaints(add)).toEqual([]);
        expect(parseTaintSpecs(add.map(formatTaint)).add).toEqual(add);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });
});

describe('an edit', () => {
  const stamped = { ...taint('a=1:NoExecute'), timeAdded: '2026-01-01T00:00:00Z' };
  const taints = [taint('b:NoSchedule'), stamped, taint('b:NoExecute')];

  it('puts new and overwritten taints first, and leaves the others as they are', () => {
    expect(edit(taints, ['c:NoSchedule', 'b=2:NoExecute'], true)).toEqual([
      taint('c:NoSchedule'),
      taint('b=2:NoExecute'),
      taints[0],
      stamped,
    ]);
  });

  it('removes a key with every effect, and ignores the value of a removal', () => {
    expect(edit(taints, ['b-'])).toEqual([stamped]);
    expect(edit(taints, ['a=9:NoExecute-'])).toEqual([taints[0], taints[2]]);
  });

  it('needs overwrite for another value, but not for the same', () => {
    expect(refusal(() => edit(taints, ['a=2:NoExecute']))).toBe('taint_exists');
    expect(edit(taints, ['a=1:NoExecute', 'absent-'])).toEqual(taints);
  });

  it('leaves a valid list that a second run does not change', () => {
    const any = fc.record({
      key: fc.constantFrom('a', 'b'),
      value: fc.constantFrom('', '1'),
      effect: fc.constantFrom(...taintEffects),
    });
    const list = fc.uniqueArray(any, { selector: ({ key, effect }) => key + effect, maxLength: 4 });
    fc.assert(
      fc.property(list, list, (before, add) => {
        const after = edit(before, add.map(formatTaint), true);
        expect(validateTaints(after)).toEqual([]);
        expect(after.map(formatTaint)).toEqual(expect.arrayContaining(add.map(formatTaint)));
        expect(edit(after, add.map(formatTaint))).toEqual(after);
      }),
      { seed: 1 },
    );
  });
});

describe('lists are the same', () => {
  it('for taints, whatever their order and time', () => {
    const [a, b] = [taint('a:NoSchedule'), taint('b=1:NoExecute')];
    expect(
      sameTaints(
        [a, b],
        [
          { ...b, timeAdded: 'now' },
          { ...a, value: '' },
        ],
      ),
    ).toBe(true);
    expect(sameTaints([a, b], [a, { ...b, value: '2' }])).toBe(false);
  });

  it('for tolerations, only in the same order and spelling', () => {
    expect(sameTolerations([{ key: 'a', value: '' }], [{ key: 'a' }])).toBe(true);
    expect(sameTolerations([{ key: 'a', operator: 'Equal' }], [{ key: 'a' }])).toBe(false);
    expect(sameTolerations([exists('a'), exists('b')], [exists('b'), exists('a')])).toBe(false);
  });
});

describe('a pasted kubectl command', () => {
  it('is read with its prompt, quotes, continuation lines and comment', () => {
    const line = `$ kubectl --context=eu taint nodes \\\r\n  -l 'zone in (a, b)' "a=1:NoSchedule" old- --overwrite # why`;
    expect(parseKubectlTaint(line)).toEqual({
      nodes: [],
      selector: 'zone in (a, b)',
      all: false,
      specs: ['a=1:NoSchedule', 'old-'],
      overwrite: true,
      context: 'eu',
    });
  });

  it.each([
    ['k taint no n1 n2 a-', { nodes: ['n1', 'n2'] }],
    ['kubectl taint node/n1 a-', { nodes: ['n1'] }],
    ['nodes --all a- --overwrite=false', { all: true, overwrite: false }],
    [['taint', 'nodes', '-lpool=gpu', 'a-'], { selector: 'pool=gpu' }],
  ])('reads %s', (line, expected) => {
    expect(parseKubectlTaint(line)).toMatchObject(expected);
  });

  it.each([
    ['kubectl label nodes n a=b', 'kubectl_not_taint'],
    ['kubectl taint pods p a-', 'kubectl_not_taint'],
    ['kubectl taint nodes n', 'kubectl_no_taint'],
    ['kubectl taint nodes a- n', 'kubectl_name_after_taint'],
    ['kubectl taint nodes -l "" a-', 'kubectl_no_target'],
    ['kubectl taint nodes n --all a-', 'kubectl_many_targets'],
    ['kubectl taint nodes n a- --dry-run=server', 'kubectl_flag_unsupported'],
    ['kubectl taint nodes a- -l', 'kubectl_flag_needs_value'],
    ['kubectl taint nodes "$NODE" a-', 'kubectl_shell_syntax'],
    ['kubectl taint nodes n a-\nkubectl taint nodes m a-', 'kubectl_one_command'],
    ["kubectl taint nodes 'n a-", 'kubectl_quote_unclosed'],
  ])('refuses %s', (line, code) => {
    expect(refusal(() => parseKubectlTaint(line))).toBe(code);
  });
});
