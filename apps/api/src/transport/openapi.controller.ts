import { Controller, Get } from '@nestjs/common';
import { apiPrefix, operations } from '@taintdeck/contract';
import { Allows } from '@taintdeck/platform';
import { openApiOf } from './openapi';

@Controller(apiPrefix)
export class OpenApiController {
  private document: object | undefined;

  @Get('openapi.json')
  @Allows('signed-in')
  openApi(): object {
    return (this.document ??= openApiOf(operations, '1'));
  }
}
