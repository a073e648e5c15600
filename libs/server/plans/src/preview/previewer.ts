import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Collectors, Connections, type ClusterEntry } from '@taintdeck/fleet';
import { KubeWriter } from '@taintdeck/kube';
import { entriesChangedBy, taintsChangedBy, withFence, type Method, type Step } from '@taintdeck/planning';
import { Config, DomainError, type Actor } from '@taintdeck/platform';
import {
  drainOf,
  reason,
  underSeveralBudgets,
  type ClusterImpact,
  type ClusterState,
  type PodOnNode,
  type Reason,
} from '@taintdeck/scheduling';
import { warning, type PartDraft } from '../drafting/draft';
import { inWaves } from '../drafting/waves';
import { faultOf, statesIn, type Observation } from '../observing/observations';
import { requireRight } from '../rights/plan-rights';
import type { Contents, PreviewedPart, Warning } from '../store/plan-model';
import { dryRuns } from './dry-runs';
import { editOf, impactOfSteps } from './edit-of';
import { midwayBlockers } from './midway-harm';
import { folded, notesOn, snippetsFor } from './notes';
import { drainedIn, summaryOf } from './summary';

interface Request {
  readonly actor: Actor;
  readonly method: Method;
  readonly askApiServer: boolean;
  /** False for an edit that expires, and for one that takes another back. */
  readonly lasting: boolean;
}

/** Works out all that a plan shows before it is applied. */
@Injectable()
export class Previewer {
  constructor(
    private readonly connections: Connections,
    private readonly collectors: Collectors,
    private readonly config: Config,
  ) {}

  async preview(drafts: readonly PartDraft[], request: Request): Promise<Contents> {
    const { actor, method } = request;
    const numbered = inWaves(
      drafts.flatMap(({ steps }) => steps),
      method.waves,
    );
    const named = drafts.map(({ cluster }) => ({ clusterId: cluster.id, clusterName: cluster.name }));
    requireRight(actor, 'edit', { method, parts: named, steps: numbered }, statesIn(drafts));
    const perCluster = drafts.map((draft) => {
      const own = numbered.filter(({ clusterId }) => clusterId === draft.cluster.id);
      const changing = own.filter(({ status }) => status === 'pending');
      const notes = changing.flatMap((step) => notesOn(draft.state, step));
      return { draft, changing, notes, steps: withFences(draft.state, own, method) };
    });
    const parts = await Promise.all(
      perCluster.map(async ({ draft, steps, changing, notes }) => {
        const ask = (asked: readonly Step[], drained: readonly PodOnNode[]): Promise<Warning[]> =>
          request.askApiServer ? this.askApiServer(draft, asked, drained) : Promise.resolve([]);
        // The API server judges the steps while their impact is worked out.
        const [onSteps, part] = await Promise.all([
          ask(changing, []),
          nextTurn().then(() => this.partOf(draft, steps, changing, request)),
        ]);
        const onEvictions = await ask([], drainedIn(part.preview.impact));
        const warnings = folded([...onSteps, ...onEvictions, ...part.preview.warnings, ...notes]);
        return { ...part, preview: { ...part.preview, warnings } };
      }),
    );
    return { parts, steps: perCluster.flatMap(({ steps }) => steps) };
  }

  /** Why nothing may be written to the cluster. */
  writeBar({ name, status, replaced }: ClusterEntry): DomainError | null {
    if (this.config.flags.readOnly) return new DomainError('forbidden', 'read_only');
    if (status === 'snapshot') return new DomainError('conflict', 'cluster_is_snapshot', { name });
    return replaced ? new DomainError('conflict', 'cluster_replaced', { name }) : null;
  }

  private async partOf(
    draft: PartDraft,
    steps: readonly Step[],
    changing: readonly Step[],
    { method, lasting }: Request,
  ): Promise<PreviewedPart> {
    const { cluster, state, choices } = draft;
    const impact = await observedImpact(draft, steps, method);
    const bar = steps.length > 0 ? this.writeBar(cluster) : null;
    const idleDrain = method.strategy === 'drain' && changing.length > 0 && !steps.some(addsNoExecute);
    return {
      clusterId: cluster.id,
      clusterName: cluster.name,
      keys: [...new Set(changing.flatMap(({ intent }) => entriesChangedBy(intent).map(({ key }) => key)))],
      summary: summaryOf(impact, steps, draft),
      preview: {
        impact,
        warnings: [
          ...draft.warnings,
          ...drainDoubts(state, impact),
          ...(idleDrain ? [warning('warning', null, 'drain_moves_nothing')] : []),
        ],
        blockers: [
          ...(bar ? [warning('error', null, bar.reason)] : []),
          ...drainBlockers(state, steps, method),
          ...(await midwayBlockers(state, steps, impact)),
        ],
        snippets: snippetsFor(state, changing, lasting),
      },
      choices,
      growth: null,
      drain: null,
      active: false,
      judgedAt: null,
      aftermath: null,
      watchedSince: null,
    };
  }

  private async askApiServer(
    { cluster, state, fault }: PartDraft,
    steps: readonly Step[],
    drained: readonly PodOnNode[],
  ): Promise<Warning[]> {
    if (steps.length + drained.length === 0 || fault || this.writeBar(cluster)) return [];
    try {
      const connection = await this.connections.of(cluster);
      const writer = new KubeWriter(connection, this.collectors.of(cluster.id)?.socketsTo(cluster));
      return await dryRuns(writer, state, steps, drained);
    } catch (error) {
      return [warning('warning', null, faultOf(error))];
    }
  }
}

/** What rests on an old state is not known to be all. */
async function observedImpact(
  { state, fault }: Observation,
  steps: readonly Step[],
  method: Method,
): Promise<ClusterImpact> {
  const impact = await impactOfSteps(state, steps, method);
  return fault ? { ...impact, complete: false, unknown: [fault, ...impact.unknown] } : impact;
}

export function drainBlockers(state: ClusterState, steps: readonly Step[], method: Method): Warning[] {
  if (method.strategy !== 'drain' || !steps.some(addsNoExecute)) return [];
  if (state.unreadable.includes('Pod')) return [warning('error', null, 'drain_needs_pods')];
  return drainOf(state, editOf(state, steps, method)).blockers.map(({ namespace, pod }) =>
    warning('error', { kind: 'Pod', namespace, name: pod }, passesFence(namespace, pod)),
  );
}

/** No blocker, because a budget can be put right while the drain waits. */
function drainDoubts(state: ClusterState, impact: ClusterImpact): Warning[] {
  return underSeveralBudgets(state, drainedIn(impact)).map(({ workload }) =>
    warning('error', workload, reason('drain_several_budgets', { kind: workload.kind, name: workload.name })),
  );
}

export function passesFence(namespace: string, pod: string): Reason {
  return reason('drain_fence_passed', { namespace, pod });
}

export function addsNoExecute({ intent }: Step): boolean {
  return intent.type === 'node' && taintsChangedBy(intent).add.some(({ effect }) => effect === 'NoExecute');
}

function withFences(state: ClusterState, steps: readonly Step[], method: Method): readonly Step[] {
  if (method.strategy !== 'drain' && !method.fenceFirst) return steps;
  const fences = new Map(
    drainOf(state, editOf(state, steps, method)).fences.map(({ node, taints }) => [node, taints]),
  );
  return steps.map((step) => {
    const fence = fences.get(step.subject.name);
    if (!fence || step.intent.type !== 'node') return step;
    return { ...step, intent: { ...step.intent, fence: withFence(step.intent.fence, fence) } };
  });
}
