import type { Person, Plan } from './plan';

/** The ids of the sample fleet's made-up people begin with this. Those of real accounts are UUIDs. */
export const samplePersonPrefix = 'sample:';

export function isSamplePerson({ id }: Person): boolean {
  return id.startsWith(samplePersonPrefix);
}

/** A plan of the sample fleet's made-up week. */
export function isSamplePlan({ author }: Pick<Plan, 'author'>): boolean {
  return isSamplePerson(author);
}
