import { mayChangeTaint } from '@taintdeck/access';
import type { TaintEditInput } from '@taintdeck/contract';
import { nodeIntent, type NodeWish, type TaintRight } from '@taintdeck/planning';
import { DomainError, type Actor } from '@taintdeck/platform';
import {
  applyTaintEdit,
  InvalidInput,
  parseLabelSelector,
  parseTaintSpecs,
  reason,
  validateTaints,
  type NodeRecord,
  type Taint,
  type TaintEdit,
} from '@taintdeck/scheduling';
import type { Observation } from '../observing/observations';
import type { NodeChoice, Warning } from '../store/plan-model';
import { chooseNodes } from './choose-nodes';
import { draftStep, warning, type DraftStep } from './draft';

/** Refuses what is wrong whatever the cluster holds. */
export function checkTaintEdit(edit: TaintEditInput): void {
  const { nodes, selector, pool, all, specs, changeEffects, cordon } = edit;
  if ([nodes, selector, pool, all].filter(Boolean).length !== 1) {
    throw new DomainError('invalid', 'plan_needs_one_node_choice');
  }
  if (specs.length === 0 && changeEffects.length === 0 && cordon === undefined) {
    throw new DomainError('invalid', 'plan_edit_empty');
  }
  parseTaintSpecs(specs);
  parseLabelSelector(selector ?? '');
  for (const { key, from, to } of changeEffects) {
    const [problem] = validateTaints([{ key, effect: to }]);
    if (problem) throw new DomainError('invalid', problem.reason);
    if (from === to) throw new DomainError('invalid', 'plan_effect_same', { key, effect: to });
  }
}

/** Gathers the taint edits of one cluster, in order, into one step for each node. */
export class NodeWishes {
  readonly choices: NodeChoice[] = [];
  readonly warnings: Warning[] = [];
  private readonly wishes = new Map<NodeRecord, NodeWish>();

  constructor(
    private readonly observation: Observation,
    private readonly actor: Actor,
  ) {}

  /** Returns the names of the nodes that it chose. */
  add(edit: TaintEditInput): string[] {
    const { state, cluster } = this.observation;
    const choice = { selector: edit.selector, pool: edit.pool };
    const nodes = edit.nodes
      ? [...new Set(edit.nodes)].flatMap((name) => state.node(name) ?? [])
      : chooseNodes(state, choice);
    if (!edit.nodes) this.choices.push(choice);
    if (nodes.length === 0) {
      this.warnings.push(warning('warning', null, reason('plan_no_node_here', { cluster: cluster.name })));
    }
    const specs = parseTaintSpecs(edit.specs);
    for (const node of nodes) {
      const wish = this.wishes.get(node) ?? { taints: node.taints, named: [] };
      try {
        this.wishes.set(node, wishAfter(wish, edit, specs));
      } catch (error) {
        if (!(error instanceof InvalidInput) || error.reason.code !== 'taint_exists') throw error;
        // Advice to overwrite would lead someone who may not touch the key to a second refusal.
        for (const { key, effect } of specs.add) {
          const { refusal } = mayChangeTaint(this.actor, {
            cluster: cluster.name,
            nodeLabels: node.labels,
            key,
            effect,
          });
          if (refusal) throw new DomainError('forbidden', refusal);
        }
        const params = { ...error.reason.params, node: node.name, cluster: cluster.name };
        throw new DomainError('invalid', 'node_has_taint', params);
      }
    }
    return nodes.map(({ name }) => name);
  }

  steps(): DraftStep[] {
    return [...this.wishes].map(([node, wish]) => draftStep(this.observation, node, nodeIntent(node, wish)));
  }
}

function wishAfter(
  wish: NodeWish,
  { overwrite, changeEffects, cordon }: TaintEditInput,
  specs: TaintEdit,
): NodeWish {
  const named: TaintRight[] = [
    ...wish.named,
    ...specs.add,
    ...specs.remove.map(({ key, effect = null }) => ({ key, effect })),
  ];
  let taints: readonly Taint[] = applyTaintEdit(wish.taints, specs, { overwrite });
  for (const { key, from, to } of changeEffects) {
    named.push({ key, effect: from }, { key, effect: to });
    const old = taints.find((taint) => taint.key === key && taint.effect === from);
    if (!old) continue;
    const add = [{ key, ...(old.value ? { value: old.value } : {}), effect: to }];
    taints = applyTaintEdit(taints, { add, remove: [old] }, { overwrite });
  }
  return { taints, named, cordon: cordon ?? wish.cordon };
}
