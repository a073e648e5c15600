/**
 * Whether `typed` looks like a slip for `real`: another case, or a letter or two off. Names that differ only
 * in a number or a one-letter suffix, such as `gpu-1` and `gpu-2` or `team-a` and `team-b`, are siblings.
 */
export function isSlipFor(typed: string, real: string): boolean {
  if (typed === real) return false;
  const [a, b] = [typed.toLowerCase(), real.toLowerCase()];
  if (a === b) return true;
  // A long prefix that two keys share earns their names no second slip.
  const length = Math.min(...[a, b].map((word) => word.length - word.lastIndexOf('/') - 1));
  const allowed = length > 8 ? 2 : Number(Math.min(a.length, b.length) > 3);
  if (Math.abs(a.length - b.length) > allowed || family(a) === family(b)) return false;
  return editDistance(a, b) <= allowed;
}

function family(word: string): string {
  return word.replace(/\d+/g, '#').replace(/[-_.][a-z]$/, '-#');
}

/** Insertions, deletions, replacements and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const cell = (row: readonly number[], at: number): number => row[at] ?? Infinity;
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? cell(older, j - 1) + 1 : Infinity;
      row.push(
        Math.min(cell(last, j) + Number(a[i] !== b[j]), cell(last, j + 1) + 1, cell(row, j) + 1, swap),
      );
    }
    [older, last] = [last, row];
  }
  return cell(last, b.length);
}
