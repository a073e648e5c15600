import { Injectable } from '@nestjs/common';
import { listTaintTolerators, type DraftOf } from '@taintdeck/contract';
import { Fleet, orMissing, type UnreadCluster } from '@taintdeck/fleet';
import { compareKeys, decodeCursor, encodeCursor, Handles, type Call } from '@taintdeck/platform';
import {
  compareText,
  effectiveTolerations,
  subjectOf,
  tolerates,
  type ClusterState,
  type EffectiveToleration,
  type Taint,
} from '@taintdeck/scheduling';
import { kept } from '@taintdeck/scheduling/kept';
import { z } from 'zod';
import { unknownPartsOf } from '../common/unknown-parts';
import { sortKeyOf } from '../common/workload-page';
import { formsShown, keyUsageOf } from './key-usage';

type ToleratorPage = DraftOf<typeof listTaintTolerators>;
type Stance = Omit<ToleratorPage['items'][number], 'cluster' | 'workload'>;

const clustersPerPage = 20;

/** Who tolerates a key. This needs each cluster's whole state, so it loads only those that the page reaches. */
@Injectable()
export class Tolerators {
  constructor(private readonly fleet: Fleet) {}

  @Handles(listTaintTolerators)
  async list({ actor, params }: Call<typeof listTaintTolerators>): Promise<ToleratorPage> {
    const { key, at, limit, cursor } = params;
    const [firstCluster = '', ...after] =
      cursor === undefined ? [] : decodeCursor(cursor, z.array(z.string()));
    const clusters = (await this.fleet.clusters(actor, params)).filter(
      ({ name }) => compareText(name, firstCluster) >= 0,
    );
    const items: ToleratorPage['items'][number][] = [];
    const missing: UnreadCluster[] = [];
    let position: string[] = [];
    for (const cluster of clusters.slice(0, clustersPerPage)) {
      const state = await orMissing(cluster, this.fleet.state(cluster, at), missing);
      if (!state) continue;
      const gap = unknownPartsOf(cluster, state, at).find(({ params: { kind = 'Pod' } }) => kind !== 'Pod');
      if (gap) missing.push({ cluster: cluster.name, reason: gap });
      const stanceOf = stancesOn(state, key);
      for (const workload of state.workloads) {
        const stance = stanceOf(effectiveTolerations(state, workload));
        if (!stance || (cluster.name === firstCluster && compareKeys(sortKeyOf(workload), after) <= 0))
          continue;
        if (items.length === limit) return { items, nextCursor: encodeCursor(position), missing };
        items.push({ cluster: cluster.name, workload: subjectOf(workload), ...stance });
        position = [cluster.name, ...sortKeyOf(workload)];
      }
    }
    const next = clusters[clustersPerPage];
    return { items, nextCursor: next ? encodeCursor([next.name]) : null, missing };
  }
}

/** Workloads of one class share their list, so each list is judged once. Null: it has no bearing on the key. */
export function stancesOn(
  state: ClusterState,
  key: string,
): (list: readonly EffectiveToleration[]) => Stance | null {
  const forms = [...(keyUsageOf(state.nodes).get(key)?.forms.values() ?? [])];
  const fits = ({ toleration }: EffectiveToleration, taint: Taint): boolean =>
    tolerates(toleration, taint, state.settings);
  const stanceOf = (list: readonly EffectiveToleration[]): Stance | null => {
    const matches = forms.flatMap((taint) => {
      const first = list.find((each) => fits(each, taint));
      return first ? [{ ...first, taint }] : [];
    });
    const unmatched = list.filter(
      (each) => each.toleration.key === key && !forms.some((taint) => fits(each, taint)),
    );
    if (matches.length + unmatched.length === 0) return null;
    const tolerated = new Set(matches.map(({ taint }) => taint));
    const untolerated = forms.filter((taint) => !tolerated.has(taint));
    return {
      matches: matches.slice(0, formsShown),
      untolerated: untolerated.slice(0, formsShown),
      unmatched,
    };
  };
  const judged = new Map<object, Stance | null>();
  return (list) => kept(judged, list, () => stanceOf(list));
}
