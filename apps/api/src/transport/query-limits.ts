import { operations } from '@taintdeck/contract';
import { DomainError } from '@taintdeck/platform';
import {
  GraphQLError,
  Kind,
  OperationTypeNode,
  parse,
  valueFromASTUntyped,
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type SelectionSetNode,
} from 'graphql';
import { refuseTooManyValues } from './input/json-body';
import { refuseUnknownNames } from './input/unknown-names';

export const queryLimits = { tokens: 5000, depth: 20, cost: 1500 };

/** A root field is a whole REST request. Any other costs 1 for every hundred items of the page that it is in. */
const rootFieldCost = 50;
const itemsPerPoint = 100;
/** An export has no page, so a query may hold only one. */
const exportCost = 1000;
const exportFields = operations.filter(({ transfer }) => transfer === 'download').map(({ name }) => name);
/** The schema's lists have no page either. The usual query of it still fits. */
const introspectionWeight = 5;

type Variables = Record<string, unknown>;

/** Runs before validation, whose work grows with the square of the fields. Throws a syntax error as it is. */
export function parseWithinLimits(query: string, variables: Variables): DocumentNode {
  refuseTooManyValues(variables);
  const document = parseBounded(query);
  refuseUnusedVariables(document, variables);
  const fragments = document.definitions.filter((each) => each.kind === Kind.FRAGMENT_DEFINITION);
  const byName = new Map(fragments.map((fragment) => [fragment.name.value, fragment]));
  const unused = new Set<FragmentDefinitionNode>(fragments);
  let cost = 0;

  // Every selection is paid for as it is met, so a cycle or an avalanche of fragments ends at the limit.
  function walk({ selections }: SelectionSetNode, depth: number, weight: number, values: Variables): void {
    for (const selection of selections) {
      const isRoot = selection.kind === Kind.FIELD && depth === 1;
      cost += isRoot ? rootCostOf(selection) : weight;
      if (cost > queryLimits.cost) refuse('query_too_costly', queryLimits.cost);
      if (depth > queryLimits.depth) refuse('query_too_deep', queryLimits.depth);
      if (selection.kind === Kind.FIELD) {
        if (selection.selectionSet)
          walk(selection.selectionSet, depth + 1, isRoot ? weightOf(selection, values) : weight, values);
      } else if (selection.kind === Kind.INLINE_FRAGMENT) walk(selection.selectionSet, depth, weight, values);
      else {
        const fragment = byName.get(selection.name.value);
        if (!fragment) continue;
        unused.delete(fragment);
        walk(fragment.selectionSet, depth, weight, values);
      }
    }
  }

  for (const definition of document.definitions) {
    if (definition.kind !== Kind.OPERATION_DEFINITION) continue;
    const defaults = (definition.variableDefinitions ?? []).map(
      ({ variable, defaultValue }): [string, unknown] => [
        variable.name.value,
        defaultValue && valueFromASTUntyped(defaultValue),
      ],
    );
    walk(definition.selectionSet, 1, 1, { ...Object.fromEntries(defaults), ...variables });
  }
  for (const fragment of unused) walk(fragment.selectionSet, 2, 1, {});
  return document;
}

function parseBounded(query: string): DocumentNode {
  try {
    return parse(query, { maxLexicalTokens: queryLimits.tokens });
  } catch (error) {
    if (error instanceof RangeError) refuse('query_too_deep', queryLimits.depth);
    if (error instanceof GraphQLError && error.message.includes('Parsing aborted'))
      refuse('query_too_long', queryLimits.tokens);
    throw error;
  }
}

/** GraphQL ignores them, so a write would go ahead without what its sender meant by one. */
function refuseUnusedVariables({ definitions }: DocumentNode, variables: Variables): void {
  const declaring = definitions.filter((each) => each.kind === Kind.OPERATION_DEFINITION);
  if (!declaring.some(({ operation }) => operation === OperationTypeNode.MUTATION)) return;
  const here = declaring
    .flatMap((each) => each.variableDefinitions ?? [])
    .map(({ variable }) => variable.name.value);
  refuseUnknownNames(Object.keys(variables), { here }, 'variables');
}

function rootCostOf({ name }: FieldNode): number {
  return exportFields.includes(name.value) ? exportCost : rootFieldCost;
}

/** A page size over the maximum is left for the operation to refuse, with the better message. */
function weightOf(field: FieldNode, variables: Variables): number {
  if (field.name.value.startsWith('__')) return introspectionWeight;
  const argument = field.arguments?.find(({ name }) => name.value === 'limit');
  const limit = argument && valueFromASTUntyped(argument.value, variables);
  return typeof limit === 'number' ? Math.min(10, Math.max(1, Math.ceil(limit / itemsPerPoint))) : 1;
}

function refuse(code: 'query_too_costly' | 'query_too_deep' | 'query_too_long', limit: number): never {
  throw new DomainError('invalid', code, { limit });
}
