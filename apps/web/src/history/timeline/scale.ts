export interface Scale {
  readonly from: number;
  readonly to: number;
}

const [second, minute, hour, day] = [1000, 60_000, 3_600_000, 86_400_000];
const tickSteps = [
  ...[1, 5, 15, 30].flatMap((count) => [count * second, count * minute]),
  ...[1, 2, 3, 6, 12].map((count) => count * hour),
  ...[1, 2, 7, 14, 30, 90, 365].map((count) => count * day),
].sort((a, b) => a - b);
const mostTicks = 8;

/** From 0 to 100. */
export function percentOf({ from, to }: Scale, instant: string | number): number {
  return Math.min(100, Math.max(0, ((new Date(instant).getTime() - from) / (to - from)) * 100));
}

export function stretchOf(
  scale: Scale,
  { from, to }: { readonly from: string | number; readonly to: string },
): { left: string; width: string } {
  const left = percentOf(scale, from);
  return { left: `${left}%`, width: `${percentOf(scale, to) - left}%` };
}

/** Round times in the reader's zone, each with what tells it from its neighbours. */
export function ticksOf({ from, to }: Scale): { at: number; unit: 'second' | 'minute' | 'day' }[] {
  const step =
    tickSteps.find((size) => (to - from) / size <= mostTicks) ??
    Math.ceil((to - from) / mostTicks / day) * day;
  const offsetAt = (time: number): number => new Date(time).getTimezoneOffset() * minute;
  const ticks: ReturnType<typeof ticksOf> = [];
  for (let wall = Math.ceil((from - offsetAt(from)) / step) * step; wall + offsetAt(to) <= to; wall += step) {
    const at = wall + offsetAt(wall + offsetAt(wall));
    if (wall % day === 0) ticks.push({ at, unit: 'day' });
    else ticks.push({ at, unit: step < minute ? 'second' : 'minute' });
  }
  return ticks;
}
