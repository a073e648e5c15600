import { renderReason } from '@taintdeck/contract';
import { readPoolRules, RuleError } from '@taintdeck/manifests';
import type { PoolRule } from '@taintdeck/scheduling';
import { sourcesOf, textOf } from '../input/sources';
import { UsageError } from '../terminal/failure';

export async function readRuleFiles(paths: readonly string[]): Promise<PoolRule[]> {
  const fileOf = new Map<string, string>();
  const rules: PoolRule[] = [];
  try {
    for (const source of (await sourcesOf(paths, false)).sources) {
      for (const rule of readPoolRules(source.name, await textOf(source))) {
        const earlier = fileOf.get(rule.name);
        if (earlier)
          throw new UsageError(`Both ${earlier} and ${source.name} have a rule named ${rule.name}.`);
        fileOf.set(rule.name, source.name);
        rules.push(rule);
      }
    }
  } catch (error) {
    if (error instanceof RuleError)
      throw new UsageError(`${error.place.file}, line ${error.place.line}: ${renderReason(error.reason)}`);
    throw error;
  }
  return rules;
}
