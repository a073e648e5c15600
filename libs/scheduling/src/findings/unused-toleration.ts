import { groupBy } from '../group-by';
import type { Taint, Toleration } from '../model';
import type { Nodes } from '../placement/node-classes';
import { byTaintsAndCordon } from '../placement/open-nodes';
import type { Profile } from '../placement/profile';
import { knownTaint } from '../platforms/known-taints';
import { formatTaint, formatToleration, taintEffects } from '../taints/taint';
import { tolerates, whyNotTolerated } from '../tolerations/match';
import { type Draft, draft, keysOf, sentences } from './draft';
import { isSlipFor } from './spelling';

interface NearMiss {
  readonly taint: Taint;
  readonly field: 'key' | 'value' | 'effect';
  /** What was surely meant, where that is clear. */
  readonly corrected?: Toleration;
}

type TaintsByKey = ReadonlyMap<string, readonly Taint[]>;

const taintsByNodes = new WeakMap<Nodes, { readonly text: string; readonly byKey: TaintsByKey }>();
const lastEvaluated = new WeakMap<Profile, { readonly text: string; readonly draft: Draft | undefined }>();

/** Nodes change all the time and the set of their taints seldom does, so a class is judged again only then. */
export function unusedToleration(nodes: Nodes, profile: Profile): Draft | undefined {
  let taints = taintsByNodes.get(nodes);
  if (!taints) {
    const all = byTaintsAndCordon(nodes).flatMap(([first]) => first?.taints ?? []);
    const distinct = new Map(all.map((taint) => [formatTaint(taint), taint]));
    taints = { text: [...distinct.keys()].join(), byKey: groupBy(distinct.values(), ({ key }) => key) };
    taintsByNodes.set(nodes, taints);
  }
  let last = lastEvaluated.get(profile);
  if (last?.text !== taints.text) {
    lastEvaluated.set(profile, (last = { text: taints.text, draft: firstUnused(taints.byKey, profile) }));
  }
  return last.draft;
}

function firstUnused(taints: TaintsByKey, profile: Profile): Draft | undefined {
  const unused = profile.effective
    .filter(({ origin, toleration }) => origin === 'declared' && hasCustomKey(toleration))
    .map(({ toleration }) => toleration)
    .filter((each) => !taints.get(each.key ?? '')?.some((taint) => tolerates(each, taint, profile.settings)))
    .map((toleration) => ({ toleration, miss: nearMiss(toleration, taints, profile) }));
  const first = unused.find(({ miss }) => miss?.corrected) ?? unused.find(({ miss }) => miss) ?? unused[0];
  if (!first) return undefined;
  const { toleration, miss } = first;
  const params = { toleration: formatToleration(toleration), others: unused.length - 1 };
  return draft('unused-toleration', {
    ...(miss
      ? sentences('near_miss', { ...params, taint: formatTaint(miss.taint), field: miss.field })
      : sentences('unused', params)),
    keys: keysOf(unused.map((each) => each.toleration)),
    causes: unused.map((each) => formatToleration(each.toleration)),
    ...(miss?.corrected && { edit: { remove: [toleration], add: [miss.corrected] } }),
  });
}

/** Charts tolerate well-known keys just in case, which is no mistake. */
function hasCustomKey({ key }: Toleration): boolean {
  if (!key) return false;
  return taintEffects.every((effect) => (knownTaint({ key, effect })?.edit ?? 'yes') === 'yes');
}

function nearMiss(toleration: Toleration, taints: TaintsByKey, { settings }: Profile): NearMiss | undefined {
  const { key = '', value = '' } = toleration;
  const meant = (taint: Taint, field: NearMiss['field'], corrected: Toleration): NearMiss[] =>
    tolerates(corrected, taint, settings) ? [{ taint, field, corrected }] : [];
  const sameKey = taints.get(key) ?? [];
  const slips = [...taints].flatMap(([other, own]) => (isSlipFor(key, other) ? own : []));
  const [miss] = [
    ...sameKey
      .filter((taint) => (value ? isSlipFor(value, taint.value ?? '') : sameKey.length === 1))
      .flatMap((taint) => meant(taint, 'value', { ...toleration, value: taint.value ?? '' })),
    ...slips.flatMap((taint) => meant(taint, 'key', { ...toleration, key: taint.key })),
    ...sameKey.map((taint): NearMiss => {
      const field = whyNotTolerated(toleration, taint, settings)?.params.field;
      return { taint, field: field === 'effect' ? 'effect' : 'value' };
    }),
    ...slips.map((taint): NearMiss => ({ taint, field: 'key' })),
  ];
  return miss;
}
