import { Histogram } from 'prom-client';

export const impactDuration = new Histogram({
  name: 'taintdeck_impact_duration_seconds',
  help: 'Time to compute what a plan would do to one cluster.',
  buckets: [0.01, 0.05, 0.25, 1, 5],
  registers: [],
});
