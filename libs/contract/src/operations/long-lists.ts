import { z } from 'zod';
import { named, type Shape } from '../shape';

/** The most that `listLimit` may be. */
export const longestList = { ofImpact: 10_000, ofLoss: 100 };

export const listLimit = z
  .int()
  .min(1)
  .max(longestList.ofImpact)
  .default(longestList.ofImpact)
  .describe('How many entries of each list to give.');

export const omitted = z
  .array(named('OmittedEntries', z.object({ list: z.string(), count: z.int() })))
  .describe('The lists that `listLimit` cut short, and by how many entries. Counts are never cut.');
export type Omitted = Shape<typeof omitted>;
