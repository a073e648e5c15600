/** Prints one figure as soon as it is known, with its verdict if it has a budget. */
export function report(what: string, value: number, unit: string, atMost?: number): void {
  const verdict = atMost === undefined ? '' : `  ${value <= atMost ? 'met' : 'MISSED'}: at most ${atMost}`;
  console.log(`  ${what.padEnd(58)} ${Number(value.toPrecision(3))} ${unit}${verdict}`);
}
