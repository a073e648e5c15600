import { Global, Module } from '@nestjs/common';
import { LiveEvents } from './live-events';
import { LiveHandlers } from './live.handlers';

@Global()
@Module({ controllers: [LiveHandlers], providers: [LiveHandlers, LiveEvents], exports: [LiveEvents] })
export class LiveModule {}
