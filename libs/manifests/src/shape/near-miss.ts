/** Whether `edits` insertions, deletions, replacements or swaps of neighbours turn one word into the other. */
function within(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const skipping = (inA: number, inB: number): boolean =>
    within(a.slice(same + inA), b.slice(same + inB), edits - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (swapped && skipping(2, 2));
}

/** The known word that `word` is, or is a slip of the pen for, or is in the full-width letters of an input method. */
export function nearMiss(word: string, known: readonly string[]): string | undefined {
  const typed = word.normalize('NFKC').trim().toLowerCase();
  const allowed = (name: string): number => (name.length > 8 ? 2 : Number(name.length > 2));
  return known.find((name) => within(typed, name.toLowerCase(), allowed(name)));
}
