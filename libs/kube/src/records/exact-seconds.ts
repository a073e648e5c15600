import { sameToleration, type Toleration } from '@taintdeck/scheduling';
import { fields } from './fields';
import { readTolerations } from './node-rules';

// `tolerationSeconds` is an int64, which a JavaScript number rounds from 2^53 on. A patch must hold the digits
// that are stored, or its guard fails and the value changes. So on their way through JSON they are a string.

const largest = 2n ** 63n - 1n;

export function hasRoundedSeconds({ tolerationSeconds = 0 }: Toleration): boolean {
  return !Number.isSafeInteger(tolerationSeconds);
}

export function quoteLongSeconds(json: string): string {
  return json.replace(/([{,]\s*"tolerationSeconds":\s*)(-?\d{16,})/g, '$1"$2"');
}

export function unquoteSeconds(json: string): string {
  return json.replace(/([{,]"tolerationSeconds":)"(-?\d+)"/g, '$1$2');
}

/** `stored` is the object's list with its long seconds quoted. Entries that round alike are matched in order. */
export function withExactSeconds(list: readonly Toleration[], stored: readonly unknown[]): object[] {
  const unused = stored.map(fields);
  return list.map((toleration) => {
    if (!hasRoundedSeconds(toleration)) return toleration;
    const index = unused.findIndex((entry) =>
      readTolerations([{ ...entry, tolerationSeconds: Number(entry.tolerationSeconds) }]).some((rounded) =>
        sameToleration(rounded, toleration),
      ),
    );
    const [entry] = index < 0 ? [] : unused.splice(index, 1);
    // People write the largest int64 to mean "forever", and that rounds up out of range.
    const nearest = BigInt(toleration.tolerationSeconds ?? 0);
    return {
      ...toleration,
      tolerationSeconds: entry?.tolerationSeconds ?? String(nearest > largest ? largest : nearest),
    };
  });
}
