import fc from 'fast-check';
import { findingsIn } from '../findings/findings.test-kit';
import {
  checkPoolRule,
  firstContradiction,
  matchesLabelSelector,
  parseLabelSelector,
  pinningSnippet,
} from '../index';
import { canAllMatch } from '../labels/can-all-match';
import { node } from '../records.test-kit';

describe('a pool rule', () => {
  const fixFor = (demand, ...taints) =>
    findingsIn([node('n', taints)], { poolRules: [{ name: 'r', ...demand }] }).flatMap(
      ({ fix }) => fix.taints.specs,
    );

  it.each([
    [{ carry: 'a=x:NoSchedule' }, ['a=x:NoSchedule'], []],
    [{ carry: 'a=x:NoSchedule' }, ['a=x:NoExecute'], ['a=x:NoSchedule']],
    [{ carry: 'a:NoSchedule' }, ['a=x:NoSchedule'], ['a:NoSchedule']],
    [{ carry: 'a:NoSchedule', selector: 'pool=gpu' }, [], []],
    [{ never: 'a' }, ['a=x:NoSchedule', 'a:NoExecute', 'b:NoSchedule'], ['a:NoSchedule-', 'a:NoExecute-']],
    [{ never: 'a:NoExecute' }, ['a=x:NoSchedule', 'a=x:NoExecute'], ['a:NoExecute-']],
    [{ never: 'a=y:NoSchedule' }, ['a=x:NoSchedule'], []],
  ])('%j on a node with %j needs %j', (demand, taints, specs) => {
    expect(fixFor(demand, ...taints)).toEqual(specs);
  });

  it('offers a pool’s command only if it selects the whole pool, and says when that evicts', () => {
    const nodes = ['a', 'b'].map((zone) =>
      node(zone, [], { labels: { 'eks.amazonaws.com/nodegroup': 'general', zone } }),
    );
    const commandFor = (rule) => findingsIn(nodes, { poolRules: [{ name: 'r', ...rule }] })[0].snippet?.text;
    expect(commandFor({ carry: 'a:NoExecute', selector: 'zone=a' })).toBeUndefined();
    expect(commandFor({ carry: 'a:NoExecute' })).toMatch(/^# This evicts every pod.*\naws eks/);
    expect(commandFor({ carry: 'a:NoSchedule' })).toMatch(/^aws eks/);
  });

  it('outranks the majority of a pool, so the one node that keeps it is no drift', () => {
    const nodes = [['a:NoSchedule'], [], []].map((taints, index) =>
      node(`n${index}`, taints, { labels: { pool: 'p' } }),
    );
    const found = findingsIn(nodes, { poolRules: [{ name: 'r', carry: 'a:NoSchedule' }] });
    expect(found.map(({ rule, subject }) => `${rule} ${subject.name}`)).toEqual([
      'pool-rule n1',
      'pool-rule n2',
    ]);
  });

  it.each([
    [{ name: 'GPU', carry: 'a:NoSchedule' }, 'rule_name_invalid'],
    [{}, 'rule_needs_one_demand'],
    [{ carry: 'a:NoSchedule', never: 'b' }, 'rule_needs_one_demand'],
    [{ carry: 'a' }, 'taint_spec_needs_effect'],
    [{ never: 'a-' }, 'rule_taint_is_removal'],
    [{ never: 'node.kubernetes.io/not-ready' }, 'rule_taint_not_lasting'],
    [{ never: 'a', selector: 'pool=a,pool=b' }, 'rule_selects_nothing'],
  ])('is refused as %j', (rule, code) => {
    expect(() => checkPoolRule({ name: 'r', ...rule })).toThrow(code);
  });
});

describe('two pool rules', () => {
  const gpu = {
    name: 'gpu',
    clusters: ['eu'],
    clusterSelector: 'env=prod',
    selector: 'pool=gpu',
    carry: 'a=x:NoSchedule',
  };

  it.each([
    [{ never: 'a' }, true],
    [{ never: 'a=x:NoSchedule', selector: 'zone=b' }, true],
    [{ carry: 'a:NoSchedule' }, true],
    [{ carry: 'a=x:NoSchedule' }, false],
    [{ carry: 'a=y:NoExecute' }, false],
    [{ never: 'a=y:NoSchedule' }, false],
    [{ never: 'a', selector: 'pool!=gpu' }, false],
    [{ never: 'a', clusters: ['us'] }, false],
    [{ never: 'a', clusterSelector: 'env=test' }, false],
  ])('contradict each other with %j: %s', (other, expected) => {
    const pair = [gpu, { name: 'other', ...other }];
    expect([pair, pair.toReversed()].map((rules) => firstContradiction(rules) !== null)).toEqual([
      expected,
      expected,
    ]);
  });

  it('can share a node exactly when some label value matches both selectors', () => {
    const term = fc.constantFrom(
      'k',
      '!k',
      'k=a',
      'k=1',
      'k!=a',
      'k in (a,2)',
      'k notin (0,2)',
      'k>1',
      'k>2',
      'k<1',
      'k<3',
    );
    const worlds = [{}, ...['a', 'b', '0', '00', '1', '2', '02', '3'].map((k) => ({ k }))];
    fc.assert(
      fc.property(fc.array(term, { minLength: 1, maxLength: 4 }), (terms) => {
        const selector = parseLabelSelector(terms.join());
        expect(canAllMatch(...terms)).toBe(worlds.some((labels) => matchesLabelSelector(selector, labels)));
      }),
      { seed: 7, numRuns: 1000 },
    );
  });
});

describe('pinning to a pool', () => {
  it('needs node affinity for what a nodeSelector cannot say', () => {
    expect(pinningSnippet('gpu=true')).toBe('nodeSelector:\n  gpu: "true"\n');
    expect(pinningSnippet('on=yes')).toBe('nodeSelector:\n  "on": "yes"\n');
    expect(pinningSnippet('pool in (a,b),!spot')).toMatch(
      /^affinity:.*key: pool\s+operator: In\s+values:\s+- a\s+- b\s+- key: spot\s+operator: DoesNotExist\n$/s,
    );
  });
});
