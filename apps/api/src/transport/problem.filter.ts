import { Catch, Injectable, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { RefusalLog } from '@taintdeck/access';
import { operations, type Problem } from '@taintdeck/contract';
import { exchangeOf, log } from '@taintdeck/platform';
import type { Request } from 'express';
import type { GraphQLResolveInfo } from 'graphql';
import { graphqlErrorOf } from './graphql-errors';
import { problemOf, setRetryAfter } from './problem';
import { routeOf } from './rest-route';

const longestLoggedText = 320;

@Catch()
@Injectable()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly refusals: RefusalLog) {}

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    const problem = problemOf(error, exchangeOf(host));
    if (problem.status === 403)
      await this.logRefusal(problem, host).catch((err: unknown) =>
        log.error({ err }, 'a refusal was not recorded'),
      );
    const { response } = exchangeOf(host);
    if (response && !response.headersSent) setRetryAfter(response, problem);
    if (!response || host.getType() !== 'http') throw graphqlErrorOf(problem);
    // A download that fails midway must not look complete.
    if (response.headersSent) {
      response.destroy();
      return;
    }
    response.removeHeader('content-disposition');
    response.status(problem.status).type('application/problem+json').json(problem);
  }

  private async logRefusal({ code, params }: Problem, host: ArgumentsHost): Promise<void> {
    const actor = exchangeOf(host).caller?.actor;
    if (!actor || actor.type === 'anonymous') return;
    const cut = new Map(
      Object.entries(params).map(([name, value]) => [name, String(value).slice(0, longestLoggedText)]),
    );
    await this.refusals.record(actor, {
      action: 'request.refused',
      target: operationNameOf(host),
      cluster: cut.get('cluster') || undefined,
      namespace: cut.get('namespace') || undefined,
      details: { code, params: Object.fromEntries(cut) },
    });
  }
}

function operationNameOf(host: ArgumentsHost): string | undefined {
  if (host.getType() !== 'http') return host.getArgByIndex<GraphQLResolveInfo>(3).fieldName;
  const request = host.switchToHttp().getRequest<Request>();
  const { path } = request.route as { path?: string };
  return operations.find((each) => each.method === request.method && routeOf(each) === path)?.name ?? path;
}
