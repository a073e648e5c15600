/** What a client written against one OpenAPI document would trip over in another. */
export function breakingChanges(before, after) {
  const found = [];
  const resolve = (document, schema) =>
    schema?.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : (schema ?? {});
  const optionsOf = (document, reference) => {
    const schema = resolve(document, reference);
    const options = schema.anyOf ?? schema.oneOf;
    if (options) return options.flatMap((option) => optionsOf(document, option));
    return [schema.type].flat().map((type) => ({ ...schema, type }));
  };

  /** A request may only accept more, and a reply may only promise more. */
  function compare(where, old, now, isRequest) {
    const [olds, nows] = [optionsOf(before, old), optionsOf(after, now)];
    const [sent, accepted] = isRequest ? [olds, nows] : [nows, olds];
    for (const value of sent) {
      const match = accepted.find(
        ({ type }) =>
          type === undefined || type === value.type || (type === 'number' && value.type === 'integer'),
      );
      if (!match) found.push(`${where}: ${value.type ?? 'anything'} is ${isRequest ? 'refused' : 'new'}`);
      else if (isRequest) compareAlike(where, value, match, true);
      else compareAlike(where, match, value, false);
    }
  }

  function compareAlike(where, old, now, isRequest) {
    const requires = (schema, name) => schema.required?.includes(name) ?? false;
    if (old.items) compare(`${where}[]`, old.items, now.items, isRequest);
    for (const [name, field] of Object.entries(old.properties ?? {})) {
      if (!now.properties?.[name]) found.push(`${where}.${name}: gone`);
      else compare(`${where}.${name}`, field, now.properties[name], isRequest);
      if (!isRequest && now.properties?.[name] && requires(old, name) && !requires(now, name))
        found.push(`${where}.${name}: may be absent`);
    }
    if (!isRequest) return;
    for (const name of now.required ?? []) if (!requires(old, name)) found.push(`${where}.${name}: required`);
    if (now.enum && !old.enum?.every((value) => now.enum.includes(value)))
      found.push(`${where}: fewer values`);
    const narrowed =
      ['maximum', 'maxLength', 'maxItems'].some((limit) => now[limit] < (old[limit] ?? Infinity)) ||
      ['minimum', 'minLength', 'minItems'].some((limit) => now[limit] > (old[limit] ?? -Infinity));
    if (narrowed) found.push(`${where}: narrower limit`);
  }

  const schemaIn = (message) => Object.values(message?.content ?? {})[0]?.schema;
  const asObject = ({ parameters = [] }) => ({
    type: 'object',
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  });

  for (const [path, methods] of Object.entries(before.paths)) {
    for (const [method, old] of Object.entries(methods)) {
      const [where, now] = [`${method} ${path}`, after.paths[path]?.[method]];
      if (!now) {
        found.push(`${where}: gone`);
        continue;
      }
      compare(`${where} query`, asObject(old), asObject(now), true);
      if (old.requestBody)
        compare(`${where} body`, schemaIn(old.requestBody), schemaIn(now.requestBody), true);
      if (now.requestBody?.required && !old.requestBody?.required) found.push(`${where} body: required`);
      for (const [status, reply] of Object.entries(old.responses)) {
        if (!now.responses[status]) found.push(`${where}: no longer answers ${status}`);
        else compare(`${where} ${status}`, schemaIn(reply), schemaIn(now.responses[status]), false);
      }
    }
  }
  return found;
}
