import { z } from 'zod';
import type { Draft, Shape } from './shape';

/**
 * Who may call an operation at all; its service then applies the scopes of the caller's grants.
 * `read` is any role, and `admin` passes every rule.
 */
export type AccessRule =
  'public' | 'signed-in' | 'read' | 'audit' | 'edit' | 'approve' | 'edit-or-approve' | 'admin';

/** `download` answers with a file, `stream` with events; `upload` takes a file as its body. */
export type Transfer = 'json' | 'upload' | 'download' | 'stream';

/** One capability. Its REST route, GraphQL field, documentation and client method all derive from this. */
export interface Operation<
  Params extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
  Kind extends Transfer = Transfer,
> {
  /** The GraphQL field and the OpenAPI operation id. */
  readonly name: string;
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Under `/api/v1`, with `{parameter}` placeholders. */
  readonly path: string;
  readonly summary: string;
  readonly access: AccessRule;
  readonly status: number;
  readonly transfer: Kind;
  /** Path and query parameters in REST; arguments in GraphQL. */
  readonly params: Params;
  /** The JSON body in REST; the `input` argument in GraphQL. */
  readonly body: Body;
  readonly output: Output;
}

const noParams = z.object({});
const noBody = z.undefined();

type Defaulted = 'status' | 'transfer' | 'params' | 'body';

export function operation<
  Output extends z.ZodType,
  Params extends z.ZodObject = typeof noParams,
  Body extends z.ZodType = typeof noBody,
  Kind extends Transfer = 'json',
>(
  declared: Omit<Operation<Params, Body, Output, Kind>, Defaulted> &
    Partial<Pick<Operation<Params, Body, Output, Kind>, Defaulted>>,
): Operation<Params, Body, Output, Kind> {
  const defaults = { status: 200, transfer: 'json', params: noParams, body: noBody };
  return { ...defaults, ...declared } as Operation<Params, Body, Output, Kind>;
}

export function hasBody(declared: Operation): boolean {
  return declared.body !== noBody;
}

export function pathParamsOf(declared: Operation): string[] {
  return [...declared.path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);
}

export const apiPrefix = '/api/v1';

export type ParamsOf<Op extends Operation> = Shape<Op['params']>;
export type BodyOf<Op extends Operation> = Shape<Op['body']>;
export type OutputOf<Op extends Operation> = Shape<Op['output']>;
export type DraftOf<Op extends Operation> = Draft<Op['output']>;
