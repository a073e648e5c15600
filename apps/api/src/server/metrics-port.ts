import { createServer, type Server } from 'node:http';
import type { Metrics } from '@taintdeck/features';
import type { HostGuard } from '../transport/host-guard';

/** Serves metrics with no token, and nothing else, for a port that only the monitoring system can reach. */
export function createMetricsServer(metrics: Metrics, hostGuard: HostGuard): Server {
  return createServer((request, response) => {
    if (!hostGuard.knowsHost(request)) response.writeHead(403).end();
    else if (request.url?.split('?')[0] !== '/metrics') response.writeHead(404).end();
    else
      metrics.text().then(
        (text) => response.writeHead(200, { 'content-type': metrics.contentType }).end(text),
        () => response.writeHead(500).end(),
      );
  });
}
