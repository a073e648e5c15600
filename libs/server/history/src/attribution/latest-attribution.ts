import { Prisma } from '@taintdeck/store';

/** A subquery for the `actor_name` and `details` of the change called `c`. A later attribution corrects an earlier one. */
export const latestAttribution = Prisma.sql`(
  SELECT named.actor_name, named.details FROM changes named
  WHERE named.refers_to = c.id AND named.type = 'attribution' ORDER BY named.sequence DESC LIMIT 1)`;
