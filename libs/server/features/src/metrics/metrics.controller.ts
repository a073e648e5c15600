import { Controller, Get, Req, Res } from '@nestjs/common';
import { seesEverything } from '@taintdeck/access';
import { Allows, callerOf, DomainError, httpExchange } from '@taintdeck/platform';
import type { Request, Response } from 'express';
import { Metrics } from './metrics';

@Controller()
export class MetricsController {
  constructor(private readonly metrics: Metrics) {}

  /** Metrics name every cluster and count every namespace, so no scoped reader may have them. */
  @Get('metrics')
  @Allows('read')
  async scrape(@Req() request: Request, @Res() response: Response): Promise<void> {
    const { actor } = callerOf(httpExchange(request, response));
    if (!seesEverything(actor)) throw new DomainError('forbidden', 'metrics_need_full_sight');
    const text = await this.metrics.text();
    response.set({ 'cache-control': 'no-store', 'content-type': this.metrics.contentType }).end(text);
  }
}
