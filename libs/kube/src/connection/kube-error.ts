import type { Reason } from '@taintdeck/scheduling';

/** Never holds a credential. It has no `cause` for that reason: Node's own errors can carry the request. */
export class KubeError extends Error {
  override readonly name = 'KubeError';
  readonly reason: Reason;

  /** @param status The HTTP status, or null when no API server answered. */
  constructor(
    code: string,
    params: Reason['params'] = {},
    readonly status: number | null = null,
  ) {
    super(`${code} ${JSON.stringify(params)}`);
    this.reason = { code, params };
  }

  /** After no answer, or a server's error, a write may have been stored all the same. */
  get leavesWriteInDoubt(): boolean {
    return this.status === null || this.status >= 500;
  }
}

/** Such as ECONNRESET: the one part of a system error that is always safe to show. */
export function systemCode(error: unknown): string {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : 'unknown';
}

export function withoutSecrets(text: string, secrets: readonly string[]): string {
  // A shorter secret would blank out ordinary words.
  const long = secrets.filter((secret) => secret.length >= 6);
  return long.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
}
