import { z } from 'zod';
import { named } from '../shape';

export const tokenOwner = z
  .string()
  .optional()
  .describe('For a token: the user who owns it, or `admin-token` for one that the admin token made.');

export const actorShape = named(
  'PlanActor',
  z.object({
    type: z.string().describe('`user`, `token` or `system`; `unknown` where only a name was kept.'),
    name: z.string(),
    owner: tokenOwner,
  }),
);
