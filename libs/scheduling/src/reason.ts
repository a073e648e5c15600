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

/** A reason whose message takes in that of another as `{cause}`. The two share their parameters. */
export function quoting(outer: Reason, cause: Reason): Reason {
  const causeCode = [cause.code, cause.params.causeCode ?? []].flat().join(' ');
  return { code: outer.code, params: { ...cause.params, ...outer.params, causeCode } };
}
