import { Injectable } from '@nestjs/common';
import { ClusterSessions, type ClusterEntry, type Snapshot } from '@taintdeck/fleet';
import {
  drainedIn,
  entriesChangedBy,
  folded,
  forMethod,
  inBatches,
  inWaves,
  needsDrain,
  notesOn,
  notesOnDrain,
  proposedEvictions,
  snippetsFor,
  stepsOf,
  warning,
  withFault,
  withHoldingTaints,
  type ClusterDraft,
  type Method,
  type Step,
  type Warning,
} from '@taintdeck/planning';
import { Config, DomainError, type Actor } from '@taintdeck/platform';
import { reason } from '@taintdeck/scheduling';
import { statesIn } from '../observing/observations';
import { requireRight } from '../rights/plan-rights';
import type { Contents, PreviewedClusterPlan } from '../store/plan-model';
import { assessInSlices } from './assess-in-slices';
import { dryRuns, trialsOfEvictions, trialsOfSteps } from './dry-runs';
import { evictionsShown, summaryOf } from './summary';

export type ObservedDraft = ClusterDraft & Snapshot;

interface Request {
  readonly actor: Actor;
  readonly method: Method;
  /** Whether to drain instead, if the method would break a disruption budget. */
  readonly mayDrain?: boolean;
  readonly askApiServer: boolean;
  /** False for an edit that expires, and for one that takes another back. */
  readonly lasting: boolean;
  /** Whether it has a start time. */
  readonly startsLater?: boolean;
  /** Whether `maxEvictions` comes from an earlier plan, and was not asked for now. */
  readonly inheritsLimit?: boolean;
}

/** Works out all that a plan shows before it is applied. */
@Injectable()
export class Previewer {
  constructor(
    private readonly sessions: ClusterSessions,
    private readonly config: Config,
  ) {}

  async preview(drafts: readonly ObservedDraft[], request: Request): Promise<Contents & { method: Method }> {
    const { actor, method } = request;
    const numbered = inWaves(
      drafts.flatMap(({ steps }) => forMethod(steps, method)),
      method.waves,
    );
    const named = drafts.map(({ cluster }) => ({ clusterId: cluster.id, clusterName: cluster.name }));
    requireRight(actor, 'edit', { method, clusterPlans: named, steps: numbered }, statesIn(drafts));
    // Every refusal comes before the first dry run.
    const checked = drafts.map(({ cluster, state, ...draft }) => {
      const own = numbered.filter(({ clusterId }) => clusterId === cluster.id);
      const notes = own.filter(isChanging).flatMap((step) => notesOn(state, step));
      const steps = withHoldingTaints(state, { steps: own, method });
      return { ...draft, cluster, state, steps, warnings: [...draft.warnings, ...notes] };
    });
    const clusterPlans = await Promise.all(checked.map((draft) => this.clusterPlanOf(draft, request)));
    const drafted = checked.flatMap((draft) => draft.steps);
    const batches = clusterPlans.flatMap(
      ({ clusterId, preview }) => preview.rehearsal?.batches.map((nodes) => ({ clusterId, nodes })) ?? [],
    );
    const steps = method.rolling ? inBatches(drafted, batches) : drafted;
    if (
      request.mayDrain &&
      clusterPlans.some((clusterPlan) => needsDrain(clusterPlan.preview.impact, stepsOf(clusterPlan, steps)))
    )
      return this.preview(drafts, { ...request, method: { ...method, strategy: 'drain' }, mayDrain: false });
    const [count, most = Infinity] = [evictionsShown(clusterPlans), method.maxEvictions];
    const proposed =
      (method.rolling ?? request.startsLater)
        ? clusterPlans.reduce(
            (sum, one) => sum + proposedEvictions(evictionsShown([one]), one.preview.rehearsal),
            0,
          )
        : undefined;
    if (count <= most)
      return { clusterPlans, steps, method: { ...method, maxEvictions: method.maxEvictions ?? proposed } };
    if (!request.inheritsLimit) throw new DomainError('invalid', 'max_evictions_too_low', { count, most });
    // A plan that went stale by outgrowing its figure must still get a fresh preview.
    const dropped = warning('warning', null, reason('max_evictions_dropped', { most }));
    const warned = clusterPlans.map(({ preview, ...clusterPlan }, index) => ({
      ...clusterPlan,
      preview: index === 0 ? { ...preview, warnings: [dropped, ...preview.warnings] } : preview,
    }));
    return { clusterPlans: warned, steps, method: { ...method, maxEvictions: proposed } };
  }

  /** Why nothing may be written to the cluster. */
  writeBar({ name, source, status, replaced }: ClusterEntry): DomainError | null {
    if (this.config.flags.readOnly) return new DomainError('forbidden', 'read_only');
    if (source === 'sample') return new DomainError('conflict', 'cluster_is_sample', { name });
    if (status === 'snapshot') return new DomainError('conflict', 'cluster_is_snapshot', { name });
    return replaced ? new DomainError('conflict', 'cluster_replaced', { name }) : null;
  }

  private async clusterPlanOf(
    draft: Omit<ObservedDraft, 'steps'> & { readonly steps: readonly Step[] },
    { method, lasting, askApiServer }: Request,
  ): Promise<PreviewedClusterPlan> {
    const { cluster, state, fault, steps, choices } = draft;
    const changing = steps.filter(isChanging);
    const bar = steps.length > 0 ? this.writeBar(cluster) : null;
    const ask = async (trials: Parameters<typeof dryRuns>[1]): Promise<Warning[]> =>
      askApiServer && !fault && !bar ? dryRuns(this.sessions.open(cluster), trials) : [];
    const [onSteps, assessment] = await Promise.all([
      ask(trialsOfSteps(state, changing)),
      assessInSlices(state, { steps, method }),
    ]);
    const impact = withFault(assessment.impact, fault);
    const onEvictions = await ask(trialsOfEvictions(drainedIn(impact)));
    const onDrain = notesOnDrain(state, { steps, method }, impact);
    const blockers = [...(bar ? [warning('error', null, bar.reason)] : []), ...assessment.blockers];
    return {
      clusterId: cluster.id,
      clusterName: cluster.name,
      keys: [...new Set(changing.flatMap(({ intent }) => entriesChangedBy(intent).map(({ key }) => key)))],
      summary: { ...summaryOf(impact, steps, draft), blocked: blockers.length > 0 },
      preview: {
        impact,
        warnings: folded([...onSteps, ...onEvictions, ...onDrain, ...draft.warnings]),
        blockers,
        snippets: snippetsFor(state, steps, lasting && !method.rolling),
        rehearsal: assessment.rehearsal,
      },
      choices,
      growth: null,
      drain: null,
      active: false,
      assessedAt: null,
      aftermath: null,
      watchedSince: null,
    };
  }
}

function isChanging({ status }: Step): boolean {
  return status === 'pending';
}
