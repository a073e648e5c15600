import type { Reason } from './model';

export function reason(code: string, params: Reason['params'] = {}): Reason {
  return { code, params };
}

/** Something a user typed or uploaded that Kubernetes or kubectl would refuse. */
export class InvalidInput extends Error {
  override readonly name = 'InvalidInput';
  readonly reason: Reason;

  constructor(cause: Reason) {
    super(`${cause.code} ${JSON.stringify(cause.params)}`);
    this.reason = cause;
  }
}

export function refuse(code: string, params: Reason['params'] = {}): never {
  throw new InvalidInput(reason(code, params));
}
