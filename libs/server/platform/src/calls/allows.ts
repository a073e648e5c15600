import { Reflector } from '@nestjs/core';
import type { AccessRule } from '@taintdeck/contract';

/** The access rule of a route or resolver. Without one, the guard refuses everybody. */
export const Allows = Reflector.createDecorator<AccessRule>();
