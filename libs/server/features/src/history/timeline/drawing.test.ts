import { bandsOf } from './drawing';

it('puts the band of a changed key first, also where the key begins with a digit', () => {
  const taints = ['a', '3scale.net/b'].map((key) => ({ key, effect: 'NoSchedule' }));
  const window = { from: 0, to: 60_000 };
  const { bands } = bandsOf([{ node: { taints }, ...window }], [{ keys: ['3scale.net/b'] }], window, {});
  expect(bands.map(({ taint }) => taint.key)).toEqual(['3scale.net/b', 'a']);
});
