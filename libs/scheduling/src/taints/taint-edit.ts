import { keyProblem, valueProblem } from '../labels/syntax';
import type { Taint } from '../model';
import { InvalidInput, refuse } from '../reason';
import { formatTaint, sameTaintIdentity } from './taint';
import { effectProblem } from './validate';

export interface TaintRemoval {
  readonly key: string;
  /** Absent removes the key with every effect. */
  readonly effect?: string;
}

export interface TaintEdit {
  readonly add: readonly Taint[];
  readonly remove: readonly TaintRemoval[];
}

/** kubectl's `k=v:Effect`, `k:Effect`, `k:Effect-` and `k-`, with the refusals it makes before any write. */
export function parseTaintSpecs(specs: readonly string[]): TaintEdit {
  const add: Taint[] = [];
  const remove: TaintRemoval[] = [];
  for (const spec of specs) {
    if (spec.endsWith('-')) {
      const { key, effect } = parseSpec(spec.slice(0, -1), spec);
      remove.push(effect ? { key, effect } : { key });
      continue;
    }
    const taint = parseSpec(spec, spec);
    if (!taint.effect) refuse('taint_spec_needs_effect', { spec });
    if (add.some((other) => sameTaintIdentity(other, taint))) {
      refuse('taint_repeated', { key: taint.key, effect: taint.effect });
    }
    add.push(taint);
  }
  const both = add.find((taint) => isRemoved(taint, remove));
  if (both) refuse('taint_added_and_removed', { taint: formatTaint(both) });
  return { add, remove };
}

/** New and overwritten taints go first, as with kubectl. Unlike kubectl, repeating an edit is harmless. */
export function applyTaintEdit(
  taints: readonly Taint[],
  edit: TaintEdit,
  { overwrite }: { readonly overwrite: boolean },
): Taint[] {
  const added = edit.add.filter((taint) => {
    const existing = taints.find((other) => sameTaintIdentity(other, taint));
    if (!existing) return true;
    if ((existing.value ?? '') === (taint.value ?? '')) return false;
    return (
      overwrite || refuse('taint_exists', { taint: formatTaint(taint), existing: formatTaint(existing) })
    );
  });
  const kept = taints.filter(
    (taint) => !isRemoved(taint, edit.remove) && !added.some((other) => sameTaintIdentity(other, taint)),
  );
  return [...added, ...kept];
}

function isRemoved(taint: Taint, removals: readonly TaintRemoval[]): boolean {
  return removals.some(({ key, effect }) => key === taint.key && (!effect || effect === taint.effect));
}

function parseSpec(text: string, spec: string): Taint {
  const [pair = '', effect, ...moreEffects] = text.split(':');
  const [key = '', value, ...moreValues] = pair.split('=');
  if (text === '' || moreEffects.length > 0 || moreValues.length > 0)
    refuse('taint_spec_malformed', { spec });
  if (effect === '' || (effect === undefined && value !== undefined)) {
    refuse('taint_spec_needs_effect', { spec });
  }
  const problem =
    keyProblem(key) ?? valueProblem(value ?? '') ?? (effect ? effectProblem(effect) : undefined);
  if (problem) throw new InvalidInput(problem);
  return { key, ...(value ? { value } : {}), effect: effect ?? '' };
}
