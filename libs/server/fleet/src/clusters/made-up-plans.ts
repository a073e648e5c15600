import { samplePersonPrefix } from '@taintdeck/planning';
import type { Prisma } from '@taintdeck/store';

/** Told by their authors: a real plan can name a sample cluster too, where it has nothing to do. */
export const madeUpPlans: Prisma.PlanWhereInput = {
  author: { path: ['id'], string_starts_with: samplePersonPrefix },
};
