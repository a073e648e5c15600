import { promisify } from 'node:util';
import { DomainError, invalidInput } from '@taintdeck/platform';
import express, { type Request, type Response } from 'express';

export const jsonLimit = { bytes: 2 * 1024 * 1024, label: '2 MiB', values: 100_000 };

const readText = promisify(express.text({ limit: jsonLimit.bytes, type: () => true }));

export async function readBodyText(request: Request, response: Response): Promise<string> {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Express declares its subclass as an interface
  await readText(request, response);
  return typeof request.body === 'string' ? request.body : '';
}

/** No body is an empty object. */
export function parseJsonBody(text: string): unknown {
  let body: unknown;
  try {
    body = JSON.parse(text || '{}');
  } catch {
    // The parser's own message quotes the body, which may hold a credential.
    throw new DomainError('invalid', 'invalid_json');
  }
  refuseTooManyValues(body);
  return body;
}

/** Two megabytes can hold a million values, and checking one costs far more than reading it. */
export function refuseTooManyValues(input: unknown): void {
  const values = [input];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    for (const member of Array.isArray(value) ? value : Object.values(value)) {
      if (values.push(member) > jsonLimit.values)
        throw invalidInput([], `Too big: expected at most ${jsonLimit.values} values in all`);
    }
  }
}
