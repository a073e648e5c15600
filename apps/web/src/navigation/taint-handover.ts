import { z } from 'zod';
import { links } from './links';

const names = z.array(z.string()).readonly();
const handover = z.object({
  targets: z
    .array(
      z.object({
        clusters: names,
        selector: z.string().optional(),
        nodes: names.optional(),
        all: z.boolean().optional(),
      }),
    )
    .readonly(),
  specs: names.optional(),
  action: z.enum(['cordon', 'uncordon']).optional(),
  evacuation: z.enum(['together', 'rolling']).optional(),
  reason: z.string().optional(),
});

/** What another screen gives the taint editor to start from. */
export type TaintHandover = z.output<typeof handover>;
export type TaintTarget = TaintHandover['targets'][number];

/** What each button for chosen nodes hands over. */
export const nodeEdits = {
  editTaints: {},
  cordon: { action: 'cordon' },
  uncordon: { action: 'uncordon' },
  evacuate: { action: 'cordon', evacuation: 'together' },
  maintain: { action: 'cordon', evacuation: 'rolling' },
} satisfies Record<string, Partial<TaintHandover>>;
export type NodeEdit = keyof typeof nodeEdits;

const longestAddress = 4000;
const storagePrefix = 'taintdeck-handover-';

/** Call it on a click, not while rendering: a large selection is put in this tab's storage. */
export function taintEditAddress(edit: TaintHandover): string {
  const text = JSON.stringify(edit);
  const inline = links.newPlan({ edit: text });
  if (inline.length <= longestAddress) return inline;
  const id = Date.now().toString(36);
  sessionStorage.setItem(storagePrefix + id, text);
  return links.newPlan({ stored: id });
}

/** Null when nothing was handed over; `lost` when the address is broken, or was made in another tab. */
export function readTaintHandover(query: Pick<URLSearchParams, 'get'>): TaintHandover | 'lost' | null {
  const stored = query.get('stored');
  const text = stored === null ? query.get('edit') : (sessionStorage.getItem(storagePrefix + stored) ?? '');
  if (text === null) return null;
  try {
    return handover.parse(JSON.parse(text));
  } catch {
    return 'lost';
  }
}
