import { InvalidInput } from '@taintdeck/scheduling';
import { CommanderError } from 'commander';

/** Bad usage, or input that cannot be read or is invalid. */
export class UsageError extends Error {}

export function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  return error instanceof UsageError || error instanceof InvalidInput ? 2 : 1;
}
