import fc from 'fast-check';
import pLimit from 'p-limit';

export const seed = Number(process.env.TAINTDECK_CONFORMANCE_SEED ?? 1);
export const scale = Number(process.env.TAINTDECK_CONFORMANCE_SCALE ?? 1);
export const patience = { timeoutMs: 120_000 * scale, intervalMs: 250 * scale };
export const testTimeout = 240_000 * scale;

/** The same values for the same seed and salt, with no leaning towards the smallest. */
export const draw = (arbitrary, count, salt) =>
  fc.sample(arbitrary, { seed: seed * 100_003 + salt, numRuns: count, unbiased: true });

export const sometimes = (arbitrary, oneIn = 2) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });

export const inParallel = (items, work) => pLimit(8).map(items, work);
export const nameOf = (object) => object.metadata.name;
export const report = (lines) =>
  process.stderr.write(`Seed ${seed}, scale ${scale}: ${lines.join('\n  ')}\n`);
