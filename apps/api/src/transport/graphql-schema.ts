import { hasBody, type Operation } from '@taintdeck/contract';
import { z } from 'zod';
import { rootTypeOf } from './graphql-field';
import { fieldsOf, metaOf, partsOf, type Direction } from './input/schema-parts';

/** Enums become strings, because they are open sets; maps and unions become the JSON scalar. */
export function graphqlSchemaOf(operations: readonly Operation[]): string {
  const declared = new Map<string, string>();

  function typeOf(schema: z.core.$ZodType, direction: Direction): string {
    const { core, nullable, optional } = partsOf(schema, direction);
    return `${nameOf(core, direction)}${nullable || optional ? '' : '!'}`;
  }

  function nameOf(core: z.core.$ZodType, direction: Direction): string {
    if (core instanceof z.ZodArray) return `[${typeOf(core.element, direction)}]`;
    if (core instanceof z.ZodObject) return declare(core, direction);
    if (core instanceof z.ZodNumber)
      return core.format?.includes('int') || core.meta()?.type === 'integer' ? 'Int' : 'Float';
    if (core instanceof z.ZodBoolean) return 'Boolean';
    return ['string', 'enum', 'literal'].includes(core._zod.def.type) ? 'String' : 'JSON';
  }

  function membersOf(schema: z.core.$ZodType, direction: Direction): string[] {
    return [...fieldsOf(schema)].map(
      ([name, field]) =>
        `${comment(metaOf(field).id ? undefined : metaOf(field).description)}${name}: ${typeOf(field, direction)}`,
    );
  }

  function declare(object: z.core.$ZodType, direction: Direction): string {
    const { id, description } = metaOf(object);
    if (id === undefined)
      throw new Error(`The object with ${[...fieldsOf(object).keys()].join(', ')} needs named().`);
    const name = direction === 'input' && !id.endsWith('Input') ? `${id}Input` : id;
    const keyword = direction === 'input' ? 'input' : 'type';
    const text = `${comment(description)}${keyword} ${name} {\n${membersOf(object, direction).join('\n')}\n}`;
    if ((declared.get(name) ?? text) !== text) throw new Error(`Two different shapes are named ${name}.`);
    declared.set(name, text);
    return name;
  }

  function fieldOf(operation: Operation): string {
    const args = membersOf(operation.params, 'input');
    if (hasBody(operation)) {
      const type = typeOf(operation.body, 'input');
      args.push(`input: ${operation.body.safeParse({}).success ? type.replace(/!$/, '') : type}`);
    }
    if (operation.transfer === 'upload') args.push('file: String!');
    const list = args.length > 0 ? `(\n${args.join('\n')}\n)` : '';
    return `${comment(operation.summary)}${operation.name}${list}: ${typeOf(operation.output, 'output')}`;
  }

  const roots = ['Query', 'Mutation', 'Subscription'].map((root) => {
    const fields = operations.filter((operation) => rootTypeOf(operation) === root).map(fieldOf);
    return `type ${root} {\n${fields.join('\n')}\n}`;
  });
  return ['scalar JSON', ...roots, ...declared.values()].join('\n\n');
}

function comment(text: string | undefined): string {
  return text === undefined ? '' : `${JSON.stringify(text)}\n`;
}
