import { Injectable } from '@nestjs/common';
import { ClusterDirectory, ClusterSessions, RecordingStatus } from '@taintdeck/fleet';
import { impactDuration } from '@taintdeck/plans';
import { Clock } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';
import type { RequestHandler } from 'express';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { fleetGauges } from './fleet-gauges';

/** Prometheus metrics: this replica's own, and the fleet's, which every replica reads from the database. */
@Injectable()
export class Metrics {
  readonly contentType = Registry.PROMETHEUS_CONTENT_TYPE;
  private readonly own = new Registry();
  private readonly requests = new Histogram({
    name: 'taintdeck_request_duration_seconds',
    help: 'Time to answer a request. Event streams are left out.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registers: [this.own],
  });
  private readonly databaseUp = new Gauge({
    name: 'taintdeck_database_up',
    help: 'Whether this replica can read the database. The metrics of the fleet are absent when it cannot.',
    registers: [this.own],
  });
  private readonly recordingUp = new Gauge({
    name: 'taintdeck_recording',
    help: 'Whether the database takes the writes of this replica. At 0, history, edits and expiries wait.',
    registers: [this.own],
  });
  private readonly collected = new Gauge({
    name: 'taintdeck_clusters_collected',
    help: 'Clusters whose lease this replica holds.',
    registers: [this.own],
  });

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly directory: ClusterDirectory,
    private readonly sessions: ClusterSessions,
    private readonly recording: RecordingStatus,
  ) {
    collectDefaultMetrics({ register: this.own });
    this.own.registerMetric(impactDuration);
    const restarts = new Counter({
      name: 'taintdeck_watch_restarts_total',
      help: 'Watches that broke and were started again.',
      labelNames: ['cluster', 'kind', 'cause'],
      registers: [this.own],
    });
    sessions.onWatchRestart((cluster, kind, cause) => restarts.inc({ cluster, kind, cause }));
  }

  /** Labels by the route's pattern, never the path, so that callers cannot add series. */
  readonly timeRequest: RequestHandler = (request, response, next) => {
    const end = this.requests.startTimer();
    const { method, path } = request;
    response.once('finish', () => {
      if (response.get('content-type')?.startsWith('text/event-stream')) return;
      const pattern = (request.route as { path?: string } | undefined)?.path;
      const route = path === '/graphql' ? path : (pattern ?? 'other');
      end({ method: route === 'other' ? 'other' : method, route, status: response.statusCode });
    });
    next();
  };

  async text(): Promise<string> {
    const fleet = await fleetGauges(this.database, this.directory, this.clock.now()).catch(() => null);
    this.databaseUp.set(fleet ? 1 : 0);
    this.recordingUp.set(this.recording.anyFault() ? 0 : 1);
    this.collected.set(this.sessions.allHeld().length);
    return Registry.merge(fleet ? [this.own, fleet] : [this.own]).metrics();
  }
}
