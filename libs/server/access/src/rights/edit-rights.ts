import {
  effectsOf,
  reachesTaints,
  reachesTolerations,
  type Grant,
  type ReasonCode,
} from '@taintdeck/contract';
import type { Actor } from '@taintdeck/platform';
import {
  formatLabels,
  inScope,
  labelOf,
  matchesLabelSelector,
  meetsRequirement,
  parseLabelSelector,
  reason,
  taintEffects,
  type Labels,
  type Reason,
  type Toleration,
} from '@taintdeck/scheduling';
import { reachesCluster } from './cluster-scope';
import { grantSetsOf } from './namespace-scope';

export interface Decision {
  readonly allowed: boolean;
  /** The actor's own grant that allows it. */
  readonly grant: Grant | null;
  readonly refusal: Reason | null;
}

export interface TaintChange {
  readonly cluster: string;
  /** Its name, for the refusal. */
  readonly node?: string;
  readonly nodeLabels: Labels;
  readonly key: string;
  readonly effect: string;
}

export interface TolerationChange {
  readonly cluster: string;
  readonly namespace: string;
  readonly toleration: Toleration;
}

export interface NodeSelectorChange {
  readonly cluster: string;
  readonly namespace: string;
  /** The whole selector, as it will be. */
  readonly nodeSelector: Labels;
  /** The nodes that it names, with those that a pool definition could make. Asked only where they decide it. */
  readonly namedNodes: () => readonly { readonly labels: Labels }[];
}

type Condition = readonly [ReasonCode, (grant: Grant) => boolean];

/** What one grant for the cluster must meet, in the order that makes the first one missed the most useful to report. */
interface Demand {
  readonly params: Reason['params'] & { readonly cluster: string };
  readonly conditions: readonly Condition[];
}

export function mayChangeTaint(actor: Actor, change: TaintChange): Decision {
  return decide(actor, 'edit', taintDemand(change));
}

export function mayApproveTaint(actor: Actor, change: TaintChange): Decision {
  return decide(actor, 'approve', taintDemand(change));
}

export function mayChangeToleration(actor: Actor, change: TolerationChange): Decision {
  return decide(actor, 'edit', tolerationDemand(change));
}

export function mayApproveToleration(actor: Actor, change: TolerationChange): Decision {
  return decide(actor, 'approve', tolerationDemand(change));
}

export function mayChangeNodeSelector(actor: Actor, change: NodeSelectorChange): Decision {
  return decide(actor, 'edit', selectorDemand(change));
}

export function mayApproveNodeSelector(actor: Actor, change: NodeSelectorChange): Decision {
  return decide(actor, 'approve', selectorDemand(change));
}

function selectorDemand({ cluster, namespace, nodeSelector, namedNodes }: NodeSelectorChange): Demand {
  const selector = formatLabels(nodeSelector);
  const coversNodes = (grant: Grant): boolean => {
    const scope = parseLabelSelector(grant.nodeSelector ?? '');
    // A selector that says nothing of a key also names the nodes with any value of it.
    const staysWithin = (scope.matchExpressions ?? []).every((needed) => {
      const value = labelOf(nodeSelector, needed.key);
      return value !== undefined && meetsRequirement(needed, value);
    });
    const nodes = staysWithin || selector === '' ? [] : namedNodes();
    return (
      staysWithin || (nodes.length > 0 && nodes.every(({ labels }) => matchesLabelSelector(scope, labels)))
    );
  };
  return {
    params: { cluster, namespace, selector },
    conditions: [
      ['grant_lacks_namespace', (grant) => reachesTolerations(grant) && inScope(grant.namespaces, namespace)],
      // A grant that names only some taint keys is about those keys.
      [
        'grant_lacks_selector',
        (grant) => reachesTaints(grant) && (grant.namespaces !== undefined || inScope(grant.taintKeys, '')),
      ],
      [selector === '' ? 'grant_lacks_every_node' : 'grant_lacks_selected_nodes', coversNodes],
    ],
  };
}

function taintDemand({ cluster, node, nodeLabels, key, effect }: TaintChange): Demand {
  const selects = ({ nodeSelector = '' }: Grant): boolean =>
    matchesLabelSelector(parseLabelSelector(nodeSelector), nodeLabels);
  return {
    params: { cluster, key, effect, ...(node !== undefined && { hasNode: 'yes', node }) },
    conditions: [
      ['grant_lacks_node', (grant) => reachesTaints(grant) && selects(grant)],
      ['grant_lacks_key', (grant) => inScope(grant.taintKeys, key)],
      ['grant_lacks_effect', (grant) => hasEffects(grant, [effect])],
    ],
  };
}

function tolerationDemand({ cluster, namespace, toleration }: TolerationChange): Demand {
  const { key = '', effect = '' } = toleration;
  return {
    params: { cluster, namespace, key, effect },
    conditions: [
      ['grant_lacks_namespace', (grant) => reachesTolerations(grant) && inScope(grant.namespaces, namespace)],
      // Only a pattern that matches every key matches the empty one.
      [key ? 'grant_lacks_key' : 'grant_lacks_every_key', (grant) => inScope(grant.taintKeys, key)],
      [
        effect ? 'grant_lacks_effect' : 'grant_lacks_every_effect',
        (grant) => hasEffects(grant, effect ? [effect] : taintEffects),
      ],
    ],
  };
}

/** Whoever has no limit on effects also has those that a newer Kubernetes adds. */
function hasEffects(grant: Grant, wanted: readonly string[]): boolean {
  if (grant.role !== 'editor' && grant.effects === undefined) return true;
  return wanted.every((effect) => effectsOf(grant).includes(effect));
}

/** The nodes or the keys that the grants which came closest do cover. */
function coveredInstead(code: ReasonCode, grants: readonly Grant[]): Reason['params'] {
  const listed = (scopes: readonly string[], separator: string): Reason['params'] =>
    scopes.length > 0 ? { hasScopes: 'yes', scopes: [...new Set(scopes)].join(separator) } : {};
  if (code === 'grant_lacks_node')
    return listed(
      grants.filter(reachesTaints).flatMap(({ nodeSelector }) => nodeSelector ?? []),
      ' | ',
    );
  return code === 'grant_lacks_key'
    ? listed(
        grants.flatMap(({ taintKeys }) => taintKeys ?? []),
        ', ',
      )
    : {};
}

function decide(actor: Actor, rule: 'edit' | 'approve', { params, conditions }: Demand): Decision {
  const inCluster: Condition = [
    'grant_lacks_cluster',
    (grant) => reachesCluster(actor, grant, params.cluster),
  ];
  let deciding: Grant | null = null;
  for (let grants of grantSetsOf(actor, rule)) {
    for (const [code, isMet] of [inCluster, ...conditions]) {
      const tried = grants;
      grants = grants.filter(isMet);
      if (grants.length > 0) continue;
      const role = rule === 'edit' ? 'editor' : 'approver';
      // The grants of a token's creator are not for its holder to see.
      const refusal = deciding
        ? reason('token_creator_lacks_right', { ...params, role })
        : reason(code, { ...params, role, ...coveredInstead(code, tried) });
      return { allowed: false, grant: null, refusal };
    }
    deciding ??= grants[0] ?? null;
  }
  return { allowed: true, grant: deciding, refusal: null };
}
