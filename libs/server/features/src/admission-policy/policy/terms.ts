import { appliesIn } from '@taintdeck/access';
import { reachesTaints, rolesFor, type Grant, type PolicySettings } from '@taintdeck/contract';
import { approvalHoldsIn, limitsHarm } from '@taintdeck/plans';
import {
  compareCodeUnits,
  coversCluster,
  parseLabelSelector,
  reason,
  outOfServiceKey,
  reservationsOf,
  type Labels,
  type PoolRule,
  type Reason,
  type Reservation,
} from '@taintdeck/scheduling';
import type { rows } from '@taintdeck/store';
import { exemptionsOf, isReserved, type Exemptions } from './identities';

export interface Holder {
  readonly name: string;
  readonly grants: readonly Grant[];
}

export type ApprovalRule = Omit<rows.ApprovalRule, 'id'>;

export interface Sources {
  readonly cluster: { readonly name: string; readonly labels: Labels };
  readonly settings: PolicySettings;
  readonly ownUser: string | null;
  /** As `evictingEffects` gives them. */
  readonly evicting: readonly string[] | null;
  readonly users: readonly (Holder & { readonly groups: readonly string[]; readonly disabled: boolean })[];
  readonly groups: readonly Holder[];
  readonly tokens: readonly Holder[];
  readonly rules: readonly PoolRule[];
  readonly approvalRules: readonly ApprovalRule[];
}

interface Approval {
  readonly name: string;
  /** Empty for all. */
  readonly effects: readonly string[];
  /** Unless null, the rule is met only by adding a taint with one of these effects. */
  readonly evicting: readonly string[] | null;
  /** Or by adding one with one of these keys, which delete pods whatever their effect. */
  readonly evictingKeys: readonly string[];
}

/** What one cluster's policy says, in the API server's names and in a fixed order. */
export interface Terms {
  readonly cluster: string;
  readonly exemptions: Exemptions;
  readonly users: readonly Holder[];
  readonly groups: readonly Holder[];
  readonly disabledUsers: readonly string[];
  readonly guardedLabels: readonly string[];
  readonly approvals: readonly Approval[];
  readonly reservations: readonly Reservation[];
  readonly notes: readonly Reason[];
}

/** An installed policy's digest covers this order, so another would make it outdated. */
const byName = (a: { name: string }, b: { name: string }): number => compareCodeUnits(a.name, b.name);

export function termsOf(sources: Sources): Terms {
  const { cluster, settings, ownUser, evicting } = sources;
  const here = (right: keyof typeof rolesFor, { grants }: Holder): Grant[] =>
    grants.filter(
      (grant) => rolesFor[right].includes(grant.role) && appliesIn(grant, cluster) && reachesTaints(grant),
    );
  const editors = (prefix: string, holders: readonly Holder[]): Holder[] =>
    holders
      .toSorted(byName)
      .map((holder) => ({ name: prefix + holder.name, grants: here('edit', holder) }))
      .filter(({ grants }) => grants.length > 0);

  const groupsByName = new Map(sources.groups.map((group) => [group.name, group]));
  const enabled = sources.users
    .filter(({ disabled }) => !disabled)
    .map(({ name, grants, groups }) => ({
      name,
      grants: [...grants, ...groups.flatMap((group) => groupsByName.get(group)?.grants ?? [])],
    }));
  const [users, groups] = [
    editors(settings.userPrefix, enabled),
    editors(settings.groupPrefix, sources.groups),
  ];

  const rules = sources.rules.toSorted(byName).filter((rule) => coversCluster(rule, cluster));
  const selectors = [...sources.users, ...sources.groups, ...sources.tokens]
    .flatMap((holder) => here('edit-or-approve', holder))
    .map(({ nodeSelector }) => nodeSelector)
    .concat(rules.map(({ selector }) => selector));
  const labels = selectors.flatMap((selector = '') => parseLabelSelector(selector).matchExpressions ?? []);

  const approvalRules = sources.approvalRules
    .toSorted(byName)
    .filter((rule) => approvalHoldsIn(rule, cluster));
  const needsMoreNodes = ({ nodesOver }: ApprovalRule): boolean => evicting !== null && (nodesOver ?? 0) > 0;
  // One request changes one node, so only an unknown impact is over that limit. What a descheduler evicts is unknown.
  const descheduling = evicting?.filter((effect) => effect !== 'NoExecute') ?? [];

  return {
    cluster: cluster.name,
    exemptions: exemptionsOf(settings, ownUser),
    users: users.filter(({ name }) => !isReserved(name)),
    groups: groups.filter(({ name }) => !isReserved(name)),
    disabledUsers: sources.users
      .toSorted(byName)
      .flatMap(({ name, disabled }) => (disabled ? settings.userPrefix + name : [])),
    guardedLabels: [...new Set(labels.map(({ key }) => key))].sort(),
    approvals: approvalRules
      .filter((rule) => !needsMoreNodes(rule) || descheduling.length > 0)
      .map((rule) => ({
        name: rule.name,
        effects: rule.effects,
        evicting: needsMoreNodes(rule) ? descheduling : limitsHarm(rule) ? evicting : null,
        evictingKeys: needsMoreNodes(rule) ? [] : [outOfServiceKey],
      })),
    reservations: reservationsOf(rules),
    notes: [
      ...(ownUser === null ? [] : [reason('policy_note_own_user', { name: ownUser })]),
      ...[...users, ...groups].flatMap(({ name }) =>
        isReserved(name) ? reason('policy_note_reserved_name', { name }) : [],
      ),
      ...approvalRules.filter(needsMoreNodes).map(({ name }) => reason('policy_note_nodes_over', { name })),
    ],
  };
}
