import { mergePages } from './merge-pages';

it('names once each cluster that any page lacks', () => {
  const [eu, us] = [{ cluster: 'eu' }, { cluster: 'us' }];
  const pages = [
    { items: [1], total: 3, missing: [] },
    { items: [2], total: 2, missing: [eu] },
    { items: [3], total: 1, missing: [eu, us] },
  ];
  expect(mergePages(pages)).toEqual({ items: [1, 2, 3], total: 3, missing: [eu, us] });
});
