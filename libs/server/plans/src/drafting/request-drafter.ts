import { Injectable } from '@nestjs/common';
import { mayChangeTaint, namespaceScopeOf } from '@taintdeck/access';
import type {
  NodeSelectorEditInput,
  PlanInput,
  TaintEditInput,
  TolerationEditInput,
} from '@taintdeck/contract';
import { Fleet, type ReadOptions, type VisibleCluster } from '@taintdeck/fleet';
import {
  checkSelectorRequest,
  checkTaintRequest,
  checkTolerationRequest,
  RequestDraft,
  stepsOf,
  type Step,
} from '@taintdeck/planning';
import { DomainError, type Actor } from '@taintdeck/platform';
import { Observations } from '../observing/observations';
import type { ObservedDraft } from '../preview/previewer';

type Edit = TaintEditInput | TolerationEditInput | NodeSelectorEditInput;

/** Turns a request into fixed targets. */
@Injectable()
export class RequestDrafter {
  constructor(
    private readonly fleet: Fleet,
    private readonly observations: Observations,
  ) {}

  /** @param earlier The steps of the plan that this is a fresh preview of. */
  async draft(
    actor: Actor,
    { taints, tolerations, nodeSelectors = [] }: Pick<PlanInput, 'taints' | 'tolerations' | 'nodeSelectors'>,
    read: ReadOptions,
    earlier: readonly Step[] = [],
  ): Promise<ObservedDraft[]> {
    const edits = [...taints, ...tolerations, ...nodeSelectors];
    if (edits.length === 0) throw new DomainError('invalid', 'plan_empty');
    taints.forEach(checkTaintRequest);
    tolerations.forEach(checkTolerationRequest);
    nodeSelectors.forEach(checkSelectorRequest);
    const chosen = new Map<Edit, VisibleCluster[]>();
    for (const edit of edits) chosen.set(edit, await this.clustersOf(actor, edit));

    const ids = new Set([...chosen.values()].flat().map(({ id }) => id));
    const snapshots = await this.observations.ofClusters(
      [...ids].map((clusterId) => ({ clusterId })),
      read,
    );
    const drafts = snapshots.map((snapshot) => ({
      ...snapshot,
      draft: new RequestDraft(snapshot, stepsOf({ clusterId: snapshot.cluster.id }, earlier)),
    }));
    const draftsOf = (edit: Edit): typeof drafts =>
      drafts.filter(({ cluster }) => chosen.get(edit)?.some(({ id }) => id === cluster.id));

    for (const edit of taints) {
      const names = draftsOf(edit).flatMap(({ cluster: { name: cluster }, draft }) =>
        // Advice to overwrite would lead someone who may not touch the key to a second refusal.
        draft.addTaints(edit, ({ name: node, labels: nodeLabels }, { key, effect }) => {
          const { refusal } = mayChangeTaint(actor, { cluster, node, nodeLabels, key, effect });
          if (refusal) throw new DomainError('forbidden', refusal);
        }),
      );
      const found = new Set(names);
      const missing = edit.nodes?.find((name) => !found.has(name));
      if (missing !== undefined) throw new DomainError('invalid', 'plan_node_missing', { name: missing });
      if (found.size === 0) {
        throw new DomainError('invalid', 'plan_matches_no_node', {
          choice: edit.selector ?? edit.pool ?? '--all',
        });
      }
    }
    for (const edit of tolerations)
      refuseMissing(
        edit,
        draftsOf(edit).map(({ draft }) => draft.addTolerations(edit)),
      );
    for (const edit of nodeSelectors)
      refuseMissing(
        edit,
        draftsOf(edit).map(({ draft }) => draft.addSelector(edit)),
      );
    return drafts.map(({ draft, ...snapshot }) => ({ ...snapshot, ...draft.finish() }));
  }

  private async clustersOf(actor: Actor, edit: Edit): Promise<VisibleCluster[]> {
    const { clusters: names, clusterSelector: selector } = edit;
    if ((names === undefined) === (selector === undefined)) {
      throw new DomainError('invalid', 'plan_needs_one_cluster_choice');
    }
    const clusters = names
      ? await Promise.all(names.map((name) => this.fleet.cluster(actor, name)))
      : await this.fleet.clusters(actor, { selector });
    if (clusters.length === 0)
      throw new DomainError('invalid', 'plan_matches_no_cluster', { selector: selector ?? '' });
    // Before anything is looked up, so that the answer does not tell whether a hidden workload exists.
    const namespace = 'namespace' in edit ? edit.namespace : null;
    for (const { name: cluster } of clusters) {
      const scope = namespaceScopeOf(actor, cluster, 'edit');
      if (scope?.sees(namespace)) continue;
      const code = scope ? 'grant_lacks_namespace' : 'grant_lacks_cluster';
      throw new DomainError('forbidden', code, { cluster, role: 'editor', namespace: namespace ?? '' });
    }
    return clusters;
  }
}

function refuseMissing(
  { kind, namespace, name }: Exclude<Edit, TaintEditInput>,
  found: readonly boolean[],
): void {
  if (!found.includes(true))
    throw new DomainError('not-found', 'plan_workload_missing', { kind, namespace, name });
}
