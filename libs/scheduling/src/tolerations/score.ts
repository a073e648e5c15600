import { defaultClusterSettings, type Taint, type Toleration } from '../model';
import { type MatchSettings, tolerates } from './match';

/** The scheduler's PreferNoSchedule score for each node, from 0 to 100. Other scores can outvote it. */
export function preferenceScores(
  nodes: readonly { readonly taints: readonly Taint[] }[],
  tolerations: readonly Toleration[],
  settings: MatchSettings = defaultClusterSettings,
): number[] {
  const discourages = (taint: Taint): boolean =>
    taint.effect === 'PreferNoSchedule' && !tolerations.some((each) => tolerates(each, taint, settings));
  const counts = nodes.map(({ taints }) => taints.filter(discourages).length);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  return counts.map((count) => (most === 0 ? 100 : 100 - Math.floor((100 * count) / most)));
}
