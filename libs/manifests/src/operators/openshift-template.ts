import { fields, items, text } from '@taintdeck/kube/records';
import type { ManifestLimits } from '../reading/limits';
import { isObject, type Fields } from '../shape/checks';

const inText = /\$\{(\w+)\}/g;
const asJson = /^\$\{\{(\w+)\}\}$/;

/**
 * A Template's objects, with the default of each parameter put in as `oc process` does.
 * A parameter that has no default stays as it is written. `spend` is told how much text is added.
 */
export function objectsOfTemplate(
  template: Fields,
  limits: ManifestLimits,
  spend: (characters: number) => void,
): unknown[] {
  const defaults = new Map(
    items(template.parameters)
      .map(fields)
      .map(({ name, value }) => [text(name), text(value)]),
  );

  function valueOf(name: string): string | null {
    const value = defaults.get(name) ?? null;
    spend(value?.length ?? 0);
    return value;
  }

  const filledText = (written: string): string =>
    written.replace(inText, (placeholder, name: string) => valueOf(name) ?? placeholder);

  function filled(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(filled);
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, member]) => [filledText(key), filled(member)]),
      );
    if (typeof value !== 'string') return value;
    const name = asJson.exec(value)?.[1];
    const json = name === undefined ? null : valueOf(name);
    if (json === null) return filledText(value);
    if ((json.match(/[[{]/g)?.length ?? 0) > limits.depth) return value;
    try {
      return JSON.parse(json);
    } catch {
      return json;
    }
  }

  return items(template.objects).map(filled);
}
