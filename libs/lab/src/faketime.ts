import { execFileSync } from 'node:child_process';
import { findPrograms } from './programs';

/** The variables that set a program's clock ahead, or back for a negative number. */
export async function clockShiftedBy(seconds: number): Promise<Record<string, string>> {
  const { faketime } = await findPrograms('faketime');
  return {
    LD_PRELOAD: execFileSync(faketime, ['-m', '-f', '+0', 'printenv', 'LD_PRELOAD']).toString().trim(),
    FAKETIME: `${seconds < 0 ? '' : '+'}${Math.round(seconds)}`,
    DONT_FAKE_MONOTONIC: '1',
  };
}
