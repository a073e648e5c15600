/** The only source of dates that are stored or compared. A test passes `{ now: () => … }`. */
export abstract class Clock {
  abstract now(): Date;
}
