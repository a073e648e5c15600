import type { Problem } from '@taintdeck/contract';
import { DomainError } from '@taintdeck/platform';
import { GraphQLError, type GraphQLFormattedError } from 'graphql';

export function graphqlErrorOf({ detail, code, params, status, details }: Problem): GraphQLError {
  return new GraphQLError(detail, { extensions: { code, params, status, details } });
}

/** GraphQL quotes a value that it refuses, and that value may be a kubeconfig or a password. */
export function withoutQuotedInput(error: GraphQLFormattedError): GraphQLFormattedError {
  if (error.extensions?.params !== undefined) return error;
  const { message } = error;
  const [, variable] = /^Variable "\$(\w+)" got invalid value /.exec(message) ?? [];
  if (variable === undefined) return { ...error, message: unquoted(message) };

  const [, field = variable, cause = 'wrong type'] =
    /(?: at "([\w.[\]]+)")?; ((?:Field "\w+" |Expected (?:type|non-nullable type) "|\w+ cannot represent )[^;]*)$/.exec(
      message,
    ) ?? [];
  const refusal = new DomainError('invalid', 'invalid_input', { field, problem: unquoted(cause) });
  return { ...error, message: refusal.message, extensions: { ...refusal.reason, status: 400 } };
}

function unquoted(message: string): string {
  return message
    .replace(/^(\w+ cannot represent [^:]*): .*/s, '$1.')
    .replace(/^(Expected value of type "[^"]*"), found .*/s, '$1.')
    .replace(/^(Syntax Error: .*?String) ".*/s, '$1.');
}
