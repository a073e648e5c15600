import type { Taintdeck } from '@taintdeck/lab';
import type { Figures } from './bench-context';
import { median, repeat } from './timing';
import { signInViewer } from './viewer';

export const fleetPages = ['clusters', 'nodes', 'pools', 'taint-keys', 'changes', 'findings'];

/** A server to compare with is asked in turn with the other, so that both meet the same machine. */
export async function measureFleetPages(server: Taintdeck, beside?: Taintdeck): Promise<Figures> {
  const [read, readBeside] = [await signInViewer(server), beside && (await signInViewer(beside))];
  const figures: Figures = {};
  for (const page of fleetPages) {
    const path = `/api/v1/${page}`;
    const rounds = await repeat(301, async () => ({
      own: await read(path),
      other: await readBeside?.(path),
    }));
    figures[`${page}PageMs`] = median(rounds.map(({ own }) => own));
    if (beside) figures[`${page}BesideMs`] = median(rounds.map(({ other = NaN }) => other));
  }
  return figures;
}
