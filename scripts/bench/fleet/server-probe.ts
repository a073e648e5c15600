import { serverToken, type Taintdeck } from '@taintdeck/lab';

export interface Vitals {
  readonly residentMiB: number;
  /** The longest event-loop stall since the last reading. */
  readonly stallMs: number;
  readonly cpuSeconds: number;
  readonly clustersCollected: number;
  /** All the time spent computing impacts so far. */
  readonly impactMs: number;
}

export async function vitalsOf(server: Taintdeck): Promise<Vitals> {
  const reply = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${serverToken}` } });
  const text = await reply.text();
  const value = (name: string): number => Number(new RegExp(`^${name} (.*)`, 'm').exec(text)?.[1]);
  return {
    residentMiB: value('process_resident_memory_bytes') / 2 ** 20,
    stallMs: value('nodejs_eventloop_lag_max_seconds') * 1000,
    cpuSeconds: value('process_cpu_seconds_total'),
    impactMs: value('taintdeck_impact_duration_seconds_sum') * 1000,
    clustersCollected: value('taintdeck_clusters_collected'),
  };
}

export async function untilAllLive(
  server: Taintdeck,
  count: number,
  onPoll?: () => Promise<void>,
): Promise<void> {
  for (;;) {
    const { items } = (await server.call('GET', '/clusters?limit=1000')) as { items: { status: string }[] };
    if (items.filter(({ status }) => status === 'live').length === count) return;
    await onPoll?.();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
