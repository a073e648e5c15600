import { parseKubectlTaint } from '@taintdeck/scheduling';
import { blankChange, changesOf, editsOf, isChosen, problemsOf, targetOf, targetsOfLine } from './taint-form';

const target = targetOf({ clusters: ['eu'], selector: 'pool=gpu' });

test('a kubectl line comes out of the form as it went in', () => {
  const line = parseKubectlTaint(
    'kubectl taint nodes -l pool=gpu a=b:NoSchedule c:NoExecute d:NoSchedule- e-',
  );
  expect(editsOf([target], changesOf(line))).toEqual([
    { clusters: ['eu'], selector: 'pool=gpu', specs: line.specs, changeEffects: [] },
  ]);
});

const byLabel = { ...target, clusterSelector: 'env=prod' };
test.each([
  ['the named clusters', '', [target], [{ clusters: ['eu'] }]],
  ['a cluster selector, and not the names that it hides', '', [byLabel], [{ clusterSelector: 'env=prod' }]],
  [
    'both, once each',
    '',
    [byLabel, target, byLabel],
    [{ clusters: ['eu'] }, { clusterSelector: 'env=prod' }],
  ],
  ['its own context', '--context us', [byLabel], [{ clusters: ['us'] }]],
  ['no cluster for an unknown context', '--context moon', [target], [{ clusters: [] }]],
])('a kubectl line goes to %s', (_case, flag, present, places) => {
  const line = parseKubectlTaint(`kubectl taint nodes n1 a- ${flag}`);
  expect(editsOf(targetsOfLine(line, present, ['eu', 'us']), changesOf(line))).toEqual(
    places.map((place) => ({ ...place, nodes: ['n1'], specs: ['a-'], changeEffects: [] })),
  );
});

test('only a change of value may overwrite', () => {
  const edits = editsOf(
    [target],
    [
      { ...blankChange, key: 'new' },
      { ...blankChange, action: 'value', key: 'old', value: '2' },
    ],
  );
  expect(edits.map(({ specs, overwrite = false }) => [specs, overwrite])).toEqual([
    [['old=2:NoSchedule'], true],
    [['new:NoSchedule'], false],
  ]);
});

test('fields that the chosen action or target hides are neither checked nor sent', () => {
  const leftOver = { ...blankChange, key: 'a', value: 'not valid' };
  expect(problemsOf(leftOver).map(({ field }) => field)).toEqual(['value']);
  expect(problemsOf({ ...leftOver, action: 'remove' })).toEqual([]);
  expect(
    editsOf(
      [{ ...target, by: 'all', clusterSelector: 'env=prod' }],
      [
        { ...leftOver, action: 'effect' },
        { ...leftOver, action: 'uncordon' },
      ],
    ),
  ).toEqual([
    {
      clusterSelector: 'env=prod',
      all: true,
      specs: [],
      changeEffects: [{ key: 'a', from: 'NoSchedule', to: 'PreferNoSchedule' }],
      cordon: false,
    },
  ]);
});

test('an empty selector never stands for everything', () => {
  expect(
    [
      target,
      { ...target, selector: ' ' },
      { ...target, clusterSelector: ' ' },
      { ...target, by: 'nodes' },
    ].map(isChosen),
  ).toEqual([true, false, false, false]);
});
