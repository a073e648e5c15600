import { Module } from '@nestjs/common';
import { PlatformModule } from '@taintdeck/platform';
import { LiveHandlers } from './live.handlers';

@Module({ imports: [PlatformModule], providers: [LiveHandlers] })
export class LiveModule {}
