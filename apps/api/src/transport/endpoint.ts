import type { Operation } from '@taintdeck/contract';
import type { Call } from '@taintdeck/platform';

/** Runs an operation's handler, given the instance that Nest called the endpoint on. */
export type Invoke = (instance: object, call: Call<Operation>) => unknown;

/** A method that Nest will call, with the decorators that tell it when and with what. */
export interface Endpoint {
  readonly method: (this: object, ...args: never[]) => unknown;
  readonly decorators: readonly MethodDecorator[];
  readonly parameters: readonly ParameterDecorator[];
}
