import { z } from 'zod';
import { operation } from '../operation';
import { named, type Shape } from '../shape';

const liveEvent = named(
  'LiveEvent',
  z.object({
    topic: z
      .string()
      .describe('What to read again: `ready` once, then `clusters`, `state`, `changes`, `plans` and others.'),
    cluster: z.string().nullable(),
  }),
);
export type LiveEvent = Shape<typeof liveEvent>;

export const watchEvents = operation({
  name: 'events',
  method: 'GET',
  path: '/events',
  summary: 'Be told when something has changed',
  access: 'read',
  transfer: 'stream',
  output: liveEvent,
});
