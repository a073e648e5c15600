import type { Resources } from '../model';
import { refuse } from '../reason';

/** Amounts as Kubernetes writes them, such as `{ cpu: '250m', memory: '1Gi' }`. */
export type Quantities = Readonly<Record<string, string | number | null | undefined>>;

const quantityPattern = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:([KMGTPE])i|[eE]([+-]?\d+)|([numkMGTPE]))?$/;
const decimalExponents: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** In whole units: `250m` is 0.25 and `1Ki` is 1024. Throws InvalidInput for anything else. */
export function parseQuantity(quantity: string | number): number {
  return scaled(quantity, 0);
}

/** Millicores for `cpu` and whole units for the rest, rounded up as the scheduler does. */
export function resourcesOf(quantities: Quantities | null | undefined): Resources {
  return Object.fromEntries(
    Object.entries(quantities ?? {}).map(([name, quantity]) => [
      name,
      Math.ceil(scaled(quantity ?? 0, name === 'cpu' ? 3 : 0)),
    ]),
  );
}

export function amountOf(resources: Resources, name: string): number {
  return Object.hasOwn(resources, name) ? (resources[name] ?? 0) : 0;
}

export function sumResources(all: Iterable<Resources>): Resources {
  return combine(all, (a, b) => a + b);
}

export function maxResources(all: Iterable<Resources>): Resources {
  return combine(all, Math.max);
}

function combine(all: Iterable<Resources>, merge: (a: number, b: number) => number): Resources {
  const total = new Map<string, number>();
  for (const resources of all) {
    for (const [name, amount] of Object.entries(resources))
      total.set(name, merge(total.get(name) ?? 0, amount));
  }
  return Object.fromEntries(total);
}

function scaled(quantity: string | number, powerOfTen: number): number {
  const text = String(quantity).trim();
  const [, digits, binary, exponent, suffix] = quantityPattern.exec(text) ?? [];
  // Shifting the exponent in text keeps 1.1 cores at 1100 millicores; multiplying would round up to 1101.
  const shift = powerOfTen + Number(exponent ?? decimalExponents[suffix ?? ''] ?? 0);
  const amount = Number(`${digits ?? ''}e${shift}`) * (binary ? 1024 ** ('KMGTPE'.indexOf(binary) + 1) : 1);
  if (Number.isNaN(amount)) return refuse('quantity_malformed', { quantity: text });
  // An API server stores `1e400`, and counts in int64.
  return Math.max(-(2 ** 63), Math.min(amount, 2 ** 63));
}

/** As Kubernetes would write it, such as `250m` or `2Gi`. */
export function formatAmount(resource: string, amount: number): string {
  if (resource === 'cpu') return amount % 1000 === 0 ? String(amount / 1000) : `${amount}m`;
  const inBytes =
    resource === 'memory' || resource === 'ephemeral-storage' || resource.startsWith('hugepages-');
  const power = inBytes ? [4, 3, 2, 1].find((each) => amount > 0 && amount % 1024 ** each === 0) : undefined;
  return power ? `${amount / 1024 ** power}${'KMGT'.charAt(power - 1)}i` : String(amount);
}
