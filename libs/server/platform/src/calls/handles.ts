import type { Type } from '@nestjs/common';
import type { Operation } from '@taintdeck/contract';
import type { Call, Reply } from './call';

export interface Handler {
  /** The class whose instance `method` is called on. It is a provider of some module. */
  readonly provider: Type;
  readonly method: (call: Call<Operation>) => unknown;
}

const handlers = new Map<Operation, Handler>();

/** Names the one method that answers an operation, in REST and in GraphQL, so that the two cannot differ. */
export function Handles<Op extends Operation>(operation: Op) {
  return <Method extends (call: Call<Op>) => Reply<Op> | Promise<Reply<Op>>>(
    prototype: object,
    _name: string,
    { value }: TypedPropertyDescriptor<Method>,
  ): void => {
    if (handlers.has(operation)) throw new Error(`Two methods handle ${operation.name}.`);
    handlers.set(operation, { provider: prototype.constructor as Type, method: value as Handler['method'] });
  };
}

export function handlerOf(operation: Operation): Handler {
  const handler = handlers.get(operation);
  if (!handler) throw new Error(`No method handles ${operation.name}.`);
  return handler;
}
