import { returnAddress } from '../navigation/links';

/** Loads the app afresh, so that nothing read by the previous user stays in memory. */
export function enter(next = '/'): void {
  location.replace(returnAddress(next, location.origin));
}
