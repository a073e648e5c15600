import { setFlagsFromString } from 'node:v8';

/** V8's defaults trade memory for speed as if the process had the machine to itself. */
export function keepMemorySmall(): void {
  // On a large machine it would let garbage grow to three times what is alive. At 40%, previewing
  // the loss of a zone among 150,000 pods took the server to 635 MiB.
  setFlagsFromString('--heap-growing-percent=25');
  // Optimising Prisma's query compiler costs 90 MiB for good, and a second of every start.
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
}
