import { applyDecorators, Controller } from '@nestjs/common';
import { Resolver } from '@nestjs/graphql';
import type { Operation } from '@taintdeck/contract';
import { Allows } from './allows';
import type { Call, Reply } from './call';
import { graphqlField } from './graphql-field';
import { restRoute } from './rest-route';

/** Runs the decorated method on the instance that Nest made. */
export type Invoke = (instance: object, call: Call<Operation>) => unknown;

/** A method that Nest will call, with the decorators that tell it when and with what. */
export interface Endpoint {
  readonly method: (this: object, ...args: never[]) => unknown;
  readonly decorators: readonly MethodDecorator[];
  readonly parameters: readonly ParameterDecorator[];
}

/** A class of `@Handles` methods. List it under both `controllers` and `providers`. */
export function Handlers(): ClassDecorator {
  return applyDecorators(Controller(), Resolver());
}

/** Makes one method both the REST route and the GraphQL field of an operation, so that the two cannot differ. */
export function Handles<Op extends Operation>(operation: Op) {
  return <Method extends (call: Call<Op>) => Reply<Op> | Promise<Reply<Op>>>(
    prototype: object,
    _name: string,
    { value: handler }: TypedPropertyDescriptor<Method>,
  ): void => {
    const invoke: Invoke = (instance, call) => handler?.call(instance, call);
    const endpoints = { rest: restRoute(operation, invoke), graphql: graphqlField(operation, invoke) };
    for (const [transport, { method, decorators, parameters }] of Object.entries(endpoints)) {
      const key = `${transport} ${operation.name}`;
      const descriptor = { value: method, writable: true, configurable: true };
      Object.defineProperty(prototype, key, descriptor);
      parameters.forEach((decorate, index) => decorate(prototype, key, index));
      for (const decorate of [...decorators, Allows(operation.access)]) decorate(prototype, key, descriptor);
    }
  };
}
