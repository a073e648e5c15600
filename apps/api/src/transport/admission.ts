import { apiPrefix, operations } from '@taintdeck/contract';
import { Router } from 'express';
import { graphqlGate } from './graphql-gate';
import { probePaths } from './host-guard';
import { takesOnly } from './input/rest-input';
import { routeOf } from './rest-route';
import type { Shares } from './shares/shares';

const streamRoutes = operations.filter(({ transfer }) => transfer === 'stream').map(routeOf);

/** What a request passes before its route. A probe and a sign-on callback may carry whatever their senders add. */
export function admission(shares: Shares): Router {
  return Router()
    .use('/graphql', graphqlGate(shares), (_request, _response, next) => next('router'))
    .use(async (request, response, next) => {
      const lane = streamRoutes.includes(request.path) ? 'streams' : 'requests';
      await shares.admit(request, response, lane, probePaths.includes(request.path) ? 'probes' : undefined);
      next();
    })
    .get(['/metrics', `${apiPrefix}/openapi.json`], takesOnly())
    .get(`${apiPrefix}/sso`, takesOnly('next'));
}
