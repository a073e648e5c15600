import type { Draft, planInput } from '@taintdeck/contract';
import {
  formatTaint,
  parseTaintSpecs,
  validateTaints,
  type FieldProblem,
  type KubectlTaint,
  type TaintEffect,
} from '@taintdeck/scheduling';
import type { TaintTarget } from '../../navigation/taint-handover';

type Edit = NonNullable<Draft<typeof planInput>['taints']>[number];

export const nodeChoices = ['pool', 'selector', 'nodes', 'all'] as const;
export const actions = ['add', 'value', 'effect', 'remove', 'cordon', 'uncordon'] as const;

export interface Target {
  readonly clusters: readonly string[];
  /** Null while clusters are chosen by name. */
  readonly clusterSelector: string | null;
  readonly by: (typeof nodeChoices)[number];
  readonly pool: string;
  readonly selector: string;
  readonly nodes: readonly string[];
}

export interface Change {
  readonly action: (typeof actions)[number];
  readonly key: string;
  readonly value: string;
  /** Empty removes the key with every effect. */
  readonly effect: TaintEffect | '';
  readonly newEffect: TaintEffect;
}

export const blankChange: Change = {
  action: 'add',
  key: '',
  value: '',
  effect: 'NoSchedule',
  newEffect: 'PreferNoSchedule',
};

export function targetOf({ clusters, selector = '', nodes = [], all = false }: TaintTarget): Target {
  const chosen = { pool: false, selector: selector !== '', nodes: nodes.length > 0, all };
  return {
    clusters,
    clusterSelector: null,
    by: nodeChoices.find((by) => chosen[by]) ?? 'pool',
    pool: '',
    selector,
    nodes,
  };
}

/** A line chooses nodes. Without `--context` it says nothing of clusters, so those stay as they were chosen. */
export function targetsOfLine(
  { context, selector, nodes, all }: KubectlTaint,
  present: readonly Target[],
  fleet: readonly string[],
): Target[] {
  const among = (clusters: readonly string[]): Target =>
    targetOf({ clusters, selector: selector ?? '', nodes, all });
  if (context !== null) return [among(fleet.filter((name) => name === context))];
  const names = new Set(present.flatMap((one) => (one.clusterSelector === null ? one.clusters : [])));
  const selectors = new Set(present.flatMap(({ clusterSelector }) => clusterSelector ?? []));
  return [
    ...(names.size > 0 || selectors.size === 0 ? [among([...names])] : []),
    ...[...selectors].map((clusterSelector) => ({ ...among([]), clusterSelector })),
  ];
}

/** Throws `InvalidInput` for what kubectl would refuse. */
export function changesOf({
  specs,
  overwrite,
}: { readonly specs: readonly string[] } & Pick<KubectlTaint, 'overwrite'>): Change[] {
  const { add, remove } = parseTaintSpecs(specs);
  return [
    ...add.map((taint) => ({ ...blankChange, ...taint, action: overwrite ? 'value' : 'add' })),
    ...remove.map(({ key, effect = '' }) => ({ ...blankChange, action: 'remove', key, effect })),
  ] as Change[];
}

export const isCordon = ({ action }: Change): boolean => action === 'cordon' || action === 'uncordon';
export const setsValue = ({ action }: Change): boolean => action === 'add' || action === 'value';

export function addsNoExecute(change: Change): boolean {
  return change.action === 'effect'
    ? change.newEffect === 'NoExecute'
    : setsValue(change) && change.effect === 'NoExecute';
}

/** Whether it keeps new pods away and evicts none, as an evacuation needs. */
export function closesNode(change: Change): boolean {
  return change.action === 'cordon' || (setsValue(change) && change.effect === 'NoSchedule');
}

export function problemsOf(change: Change): FieldProblem[] {
  if (isCordon(change)) return [];
  return validateTaints([
    { key: change.key, value: setsValue(change) ? change.value : '', effect: change.effect || 'NoSchedule' },
  ]);
}

export function isChosen(target: Target): boolean {
  const clusters = target.clusterSelector?.trim() ?? target.clusters;
  return clusters.length > 0 && (target.by === 'all' || String(target[target.by]).trim() !== '');
}

/** `overwrite` belongs to a whole edit, so changes of value get their own: an addition must never overwrite. */
export function editsOf(targets: readonly Target[], changes: readonly Change[]): Edit[] {
  const doing = (action: Change['action']): Change[] => changes.filter((change) => change.action === action);
  const specs = [
    ...doing('add').map(formatTaint),
    ...doing('remove').map(({ key, effect }) => (effect ? `${key}:${effect}-` : `${key}-`)),
  ];
  const values = doing('value').map(formatTaint);
  const changeEffects = doing('effect').flatMap(({ key, effect, newEffect }) =>
    effect ? { key, from: effect, to: newEffect } : [],
  );
  const cordon = changes.findLast(isCordon);
  const parts = [
    ...(values.length > 0 ? [{ specs: values, overwrite: true }] : []),
    ...(values.length < changes.length
      ? [{ specs, changeEffects, cordon: cordon && cordon.action === 'cordon' }]
      : []),
  ];
  return targets.flatMap(({ clusters, clusterSelector, by, ...target }) =>
    parts.map((part) => ({
      ...(clusterSelector === null ? { clusters } : { clusterSelector }),
      [by]: by === 'all' || target[by],
      ...part,
    })),
  );
}
