import { Injectable } from '@nestjs/common';
import { sightOf } from '@taintdeck/access';
import type { PlanInput, TaintEditInput, TolerationEditInput } from '@taintdeck/contract';
import { Fleet, type VisibleCluster } from '@taintdeck/fleet';
import { DomainError, type Actor } from '@taintdeck/platform';
import { Observations } from '../observing/observations';
import type { PartDraft } from './draft';
import { checkTaintEdit, NodeWishes } from './draft-taints';
import { checkTolerationEdit, WorkloadWishes } from './draft-tolerations';
import { inPhases } from './waves';

type Edit = TaintEditInput | TolerationEditInput;

/** Turns a request into fixed targets. */
@Injectable()
export class RequestDrafter {
  constructor(
    private readonly fleet: Fleet,
    private readonly observations: Observations,
  ) {}

  async draft(
    actor: Actor,
    { taints, tolerations }: Pick<PlanInput, 'taints' | 'tolerations'>,
    age: 'recent' | 'current',
  ): Promise<PartDraft[]> {
    if (taints.length + tolerations.length === 0) throw new DomainError('invalid', 'plan_empty');
    taints.forEach(checkTaintEdit);
    tolerations.forEach(checkTolerationEdit);
    const chosen = new Map<Edit, VisibleCluster[]>();
    for (const edit of [...taints, ...tolerations]) chosen.set(edit, await this.clustersOf(actor, edit));

    const clusters = new Map([...chosen.values()].flat().map((cluster) => [cluster.id, cluster]));
    const observed = await Promise.all(
      [...clusters.values()].map((cluster) => this.observations[age](cluster)),
    );
    const parts = observed.map((observation) => ({
      observation,
      nodes: new NodeWishes(observation, actor),
      workloads: new WorkloadWishes(observation),
    }));
    const partsOf = (edit: Edit): typeof parts =>
      parts.filter(({ observation }) => chosen.get(edit)?.some(({ id }) => id === observation.cluster.id));

    for (const edit of taints) {
      const found = new Set(partsOf(edit).flatMap(({ nodes }) => nodes.add(edit)));
      const missing = edit.nodes?.find((name) => !found.has(name));
      if (missing !== undefined) throw new DomainError('invalid', 'plan_node_missing', { name: missing });
      if (found.size === 0) {
        throw new DomainError('invalid', 'plan_matches_no_node', {
          choice: edit.selector ?? edit.pool ?? '--all',
        });
      }
    }
    for (const edit of tolerations) {
      const found = partsOf(edit).map(({ workloads }) => workloads.add(edit));
      if (!found.includes(true)) {
        const { kind, namespace, name } = edit;
        throw new DomainError('not-found', 'plan_workload_missing', { kind, namespace, name });
      }
    }
    return parts.map(({ observation, nodes, workloads }) => ({
      ...observation,
      steps: inPhases([...workloads.steps(), ...nodes.steps()]),
      choices: nodes.choices,
      warnings: [...nodes.warnings, ...workloads.warnings],
    }));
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
      const sight = sightOf(actor, cluster, 'edit');
      if (sight?.sees(namespace)) continue;
      const code = sight ? 'grant_lacks_namespace' : 'grant_lacks_cluster';
      throw new DomainError('forbidden', code, { cluster, role: 'editor', namespace: namespace ?? '' });
    }
    return clusters;
  }
}
