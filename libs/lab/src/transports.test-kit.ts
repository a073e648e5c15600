import { ApiClient, apiPrefix, hasBody } from '@taintdeck/contract';
import type { Taintdeck } from './taintdeck-server';
import { buildClientSchema, getIntrospectionQuery, getNamedType, isObjectType } from 'graphql';

export const transportNames = ['REST', 'GraphQL'];

function everyFieldOf(type) {
  const named = getNamedType(type);
  if (!isObjectType(named)) return '';
  return `{ ${Object.values(named.getFields())
    .map((field) => `${field.name} ${everyFieldOf(field.type)}`)
    .join(' ')} }`;
}

/** Calls any operation of the contract in either transport, with replies of one shape. */
export async function transportsOf(server: Taintdeck) {
  const schema = buildClientSchema((await server.graphql(getIntrospectionQuery())).data);
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];

  function documentOf({ name }) {
    const root = roots.find((type) => name in type.getFields());
    const { args, type } = root.getFields()[name];
    const list = (each) => (args.length > 0 ? `(${args.map(each).join(', ')})` : '');
    const variables = list((arg) => `$${arg.name}: ${arg.type}`);
    return `${root.name.toLowerCase()} ${variables} { ${name} ${list((arg) => `${arg.name}: $${arg.name}`)} ${everyFieldOf(type)} }`;
  }

  const pathOf = (operation, params) => new ApiClient().urlOf(operation, params).slice(apiPrefix.length);

  return {
    documentOf,
    pathOf,
    async REST(operation, { params, body, file }, who) {
      const reply = await server.request(operation.method, pathOf(operation, params), file ?? body, who);
      const ok = reply.status < 300;
      return {
        outcome: ok ? 'ok' : `${reply.status} ${reply.body?.code}`,
        data: ok ? reply.body : null,
        text: `${reply.headers.get('content-disposition') ?? ''}${reply.text}`,
      };
    },
    async GraphQL(operation, { params, body, file }, who) {
      const variables = { ...params, file, ...(hasBody(operation) && { input: body }) };
      const reply = await server.graphql(documentOf(operation), variables, who);
      const { status, code } = reply.errors?.[0].extensions ?? {};
      return {
        outcome: reply.errors ? `${status} ${code}` : 'ok',
        data: reply.data?.[operation.name] ?? null,
        text: JSON.stringify(reply),
      };
    },
  };
}
