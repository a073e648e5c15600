/** Gives the dates that are stored or compared, where SQL's `now()` does not. A test passes `{ now: () => … }`. */
export abstract class Clock {
  abstract now(): Date;
}
