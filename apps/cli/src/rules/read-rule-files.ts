import { renderReason } from '@taintdeck/contract';
import {
  decodeText,
  ManifestError,
  readPoolRules,
  RuleError,
  type ManifestSource,
} from '@taintdeck/manifests';
import type { PoolRule } from '@taintdeck/scheduling';
import { sourcesOf } from '../check/sources';
import { UsageError } from '../exit-status';

const mostCharacters = 1_000_000;

export async function readRuleFiles(paths: readonly string[]): Promise<PoolRule[]> {
  const fileOf = new Map<string, string>();
  const rules: PoolRule[] = [];
  try {
    for (const source of await sourcesOf(paths, false)) {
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
    throw error instanceof ManifestError ? new UsageError(renderReason(error.reason)) : error;
  }
  return rules;
}

async function textOf({ name: file, bytes }: ManifestSource): Promise<string> {
  let text = '';
  for await (const part of decodeText(file, bytes)) {
    text += part;
    if (text.length > mostCharacters)
      throw new ManifestError({ code: 'rules_file_too_large', params: { file } });
  }
  return text;
}
