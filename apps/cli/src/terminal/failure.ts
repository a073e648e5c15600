import { renderReason } from '@taintdeck/contract';
import { ManifestError } from '@taintdeck/manifests';
import { InvalidInput } from '@taintdeck/scheduling';
import { CommanderError } from 'commander';
import { printable } from './printable';

/** Bad usage, or input that cannot be read or is invalid. */
export class UsageError extends Error {}

/** A plan waits for a person. A script can tell that from a failure. */
export class PausedError extends Error {}

/** The exit status, and what to say. Commander has printed its own message. */
export function failureOf(error: unknown): { status: number; message: string | null } {
  if (error instanceof CommanderError) return { status: error.exitCode === 0 ? 0 : 2, message: null };
  if (error instanceof ManifestError || error instanceof InvalidInput)
    return { status: 2, message: printable(renderReason(error.reason)) };
  const status = error instanceof UsageError ? 2 : error instanceof PausedError ? 3 : 1;
  return { status, message: printable((error as Error).message) };
}
