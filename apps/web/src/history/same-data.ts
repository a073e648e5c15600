import { replaceEqualDeep } from '@tanstack/react-query';

/** For `memo`. A new entry shifts the list, so the query cache gives the old ones new identities too. */
export const sameData = <Props>(before: Props, after: Props): boolean =>
  replaceEqualDeep(before, after) === before;
