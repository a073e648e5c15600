import { sameToleration, type Toleration } from '@taintdeck/scheduling';

/**
 * The entries added, removed or moved. The first match decides when a pod is evicted, so two entries that
 * pass each other have both moved. One that only shifts, because another came or went, has not.
 */
export function tolerationsTouched(
  before: readonly Toleration[],
  after: readonly Toleration[],
): Toleration[] {
  const [old, fresh] = withoutCommonEnds(before, after);
  const unclaimed = new Map(old.entries());
  const added: Toleration[] = [];
  const kept: { entry: Toleration; from: number }[] = [];
  for (const entry of fresh) {
    const from = old.findIndex((other, index) => unclaimed.has(index) && sameToleration(entry, other));
    if (unclaimed.delete(from)) kept.push({ entry, from });
    else added.push(entry);
  }
  const moved = kept.filter(({ from }, to) =>
    kept.some((other, otherTo) => other.from < from !== otherTo < to),
  );
  return [...added, ...unclaimed.values(), ...moved.map(({ entry }) => entry)];
}

/** Keeps a repeated entry from being paired with its twin elsewhere in the list. */
function withoutCommonEnds(a: readonly Toleration[], b: readonly Toleration[]): [Toleration[], Toleration[]] {
  const shorter = Math.min(a.length, b.length);
  const agreeAt = (index: number): boolean => sameToleration(a.at(index) ?? {}, b.at(index) ?? {});
  let head = 0;
  while (head < shorter && agreeAt(head)) head++;
  let tail = 0;
  while (head + tail < shorter && agreeAt(-1 - tail)) tail++;
  return [a.slice(head, a.length - tail), b.slice(head, b.length - tail)];
}
