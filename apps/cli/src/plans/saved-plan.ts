import type { Plan } from '@taintdeck/contract';
import { serverUrl } from '../client/connect';
import { counted } from '../terminal/wording';

export function savedPlanLines({ id, steps }: Plan): string[] {
  return [
    `Saved the plan ${id}, with ${counted(steps.length, 'step')}. No cluster has changed yet.`,
    `Review and apply it at ${serverUrl()}/plan?id=${id}`,
    `or with: taintdeck plans apply ${id}`,
  ];
}
