import { Controller } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { Resolver } from '@nestjs/graphql';
import { operations, type Operation } from '@taintdeck/contract';
import { RecordGaps } from '@taintdeck/features';
import { Allows, handlerOf, type Call } from '@taintdeck/platform';
import type { Invoke } from './endpoint';
import { graphqlField } from './graphql-field';
import { restRoute } from './rest-route';

/** A REST route and a GraphQL field for each operation of the contract. */
@Controller()
@Resolver()
export class OperationEndpoints {
  constructor(
    private readonly providers: ModuleRef,
    private readonly gaps: RecordGaps,
  ) {}

  async answer(operation: Operation, call: Call<Operation>): Promise<unknown> {
    const { provider, method } = handlerOf(operation);
    const reply = await method.call(this.providers.get(provider, { strict: false }), call);
    return this.gaps.note(operation, call, reply);
  }
}

const countParameters = ({ path }: Operation): number => path.split('{').length;

// Express takes the first route that matches, so `/plans/{id}` must follow its fixed neighbours.
for (const operation of operations.toSorted((one, other) => countParameters(one) - countParameters(other))) {
  const { prototype } = OperationEndpoints;
  const invoke: Invoke = (instance, call) => (instance as OperationEndpoints).answer(operation, call);
  const endpoints = { rest: restRoute(operation, invoke), graphql: graphqlField(operation, invoke) };
  for (const [transport, { method, decorators, parameters }] of Object.entries(endpoints)) {
    const key = `${transport} ${operation.name}`;
    const descriptor = { value: method, writable: true, configurable: true };
    Object.defineProperty(prototype, key, descriptor);
    parameters.forEach((decorate, index) => decorate(prototype, key, index));
    for (const decorate of [...decorators, Allows(operation.access)]) decorate(prototype, key, descriptor);
  }
}
