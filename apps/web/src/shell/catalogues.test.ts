import { strayTerms } from '@taintdeck/contract/terms.test-kit';
import * as catalogues from './catalogues';

it('uses one Chinese word for one thing on every screen', () => {
  expect(Object.entries(catalogues).flatMap(([name, { en, zh }]) => strayTerms(en, zh, name))).toEqual([]);
});
