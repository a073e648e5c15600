import { randomUUID } from 'node:crypto';
import { actorParams, planInput, type Draft, type PlanInput } from '@taintdeck/contract';
import type { ClusterEntry } from '@taintdeck/fleet';
import {
  changeOfStep,
  directly,
  draftReversal,
  newPlan,
  RequestDraft,
  transition,
  type ClusterDraft,
  type LoadedPlan,
  type Method,
  type NewPlan,
  type Person,
  type PlanEvent,
  type Sender,
} from '@taintdeck/planning';
import { Watch, type PreviewedClusterPlan, type Previewer, type WholePlan } from '@taintdeck/plans';
import { systemActor } from '@taintdeck/platform';
import { atOnce, reason, type ClusterState } from '@taintdeck/scheduling';
import { cast } from './cast';
import type { MadeUpCluster } from './made-up-cluster';
import { MadeUpRun } from './made-up-run';
import type { StoryClock } from './story-clock';

/** One plan of a story, as far as it has come. */
export interface StoryPlan {
  loaded: LoadedPlan;
  clusterPlan: PreviewedClusterPlan;
  readonly input: PlanInput | null;
}

/** Takes plans through the real preview and the real `transition`, in memory. */
export class MadeUpPlans {
  private readonly plans = new Map<string, StoryPlan>();

  constructor(
    private readonly entry: ClusterEntry,
    private readonly cluster: MadeUpCluster,
    private readonly clock: StoryClock,
    private readonly previewer: Previewer,
  ) {}

  /** As they are to be stored. */
  all(): WholePlan[] {
    return [...this.plans.values()].map(({ loaded, clusterPlan, input }) => {
      const { steps, family, running: _running, ...plan } = loaded;
      return { plan: { ...plan, input }, clusterPlans: [clusterPlan], steps, family };
    });
  }

  propose(
    author: Person,
    request: Draft<typeof planInput>,
    { needsApproval = false } = {},
  ): Promise<StoryPlan> {
    const here = <Edit>(edit: Edit): Edit => ({ ...edit, clusters: [this.entry.name] });
    const input = planInput.parse({
      ...request,
      taints: request.taints?.map(here),
      tolerations: request.tolerations?.map(here),
    });
    const { waves, rolling, expiresAt } = input;
    const draft = new RequestDraft(this.observed());
    for (const edit of input.taints) draft.addTaints(edit);
    for (const edit of input.tolerations) draft.addTolerations(edit);
    return this.save(draft.finish(), input, {
      origin: 'edit',
      author,
      reason: input.reason,
      method: { ...directly, strategy: rolling ? 'evacuate' : 'direct', waves, rolling },
      expiresAt: expiresAt === undefined ? null : new Date(expiresAt),
      approvalReasons: needsApproval ? [reason('approval_rule_met', { name: 'sample-production' })] : [],
    });
  }

  decide(plan: StoryPlan, type: 'approve' | 'reject', comment: string): void {
    this.send(plan, { type, by: senderOf(cast.approver), comment });
  }

  /** By its author. */
  apply(plan: StoryPlan): void {
    const { author, approvalReasons } = plan.loaded;
    const check = {
      assessed: [{ clusterId: this.entry.id, growth: null }],
      unreachable: [],
      blocked: plan.clusterPlan.preview.blockers.length > 0,
      approvalReasons,
      approverBarred: null,
      forbidden: null,
      overlap: null,
      held: null,
    };
    this.send(plan, { type: 'apply', by: senderOf(author), check });
    this.run(plan);
  }

  proposeRevert(author: Person, source: StoryPlan, why: string): Promise<StoryPlan> {
    return this.reversalOf(source, { origin: 'revert', author, reason: why });
  }

  /** Waits for its expiry, and runs that. */
  async expire(source: StoryPlan): Promise<void> {
    const { expiresAt, updatedAt: seenAt, reason: why } = source.loaded;
    if (expiresAt) this.clock.waitUntil(expiresAt);
    const fields = { origin: 'expiry', author: cast.taintdeck, reason: `Expiry: ${why}` } as const;
    const expiry = await this.reversalOf(source, fields);
    this.send(source, {
      type: 'expire',
      seenAt,
      reversal: { id: expiry.loaded.id, assessed: [this.entry.id] },
    });
    this.run(expiry);
  }

  private reversalOf(
    { loaded }: StoryPlan,
    fields: Pick<NewPlan, 'origin' | 'author' | 'reason'>,
  ): Promise<StoryPlan> {
    const draft = draftReversal(this.observed(), loaded.steps.flatMap(changeOfStep));
    return this.save(draft, null, { ...fields, method: directly, sourcePlanId: loaded.id });
  }

  private async save(
    draft: ClusterDraft,
    input: PlanInput | null,
    fields: Omit<NewPlan, 'id' | 'createdAt'> & { readonly method: Method },
  ): Promise<StoryPlan> {
    const createdAt = this.clock.now();
    const { clusterPlans, steps, method } = await this.previewer.preview(
      [{ ...draft, ...this.observed(), observedAt: createdAt.toISOString() }],
      {
        actor: systemActor,
        method: fields.method,
        askApiServer: false,
        lasting: input !== null && !fields.expiresAt,
      },
    );
    const [previewed] = clusterPlans;
    if (!previewed || steps.length === 0) throw new Error(`"${fields.reason}" has nothing to do.`);
    // In the story, the cluster can be written to.
    const bar = this.previewer.writeBar(this.entry)?.reason.code;
    const blockers = previewed.preview.blockers.filter((blocker) => blocker.reason.code !== bar);
    const made = newPlan({ ...fields, id: randomUUID(), createdAt, method }, steps);
    const plan = {
      loaded: { ...made, steps, running: [], family: [] },
      clusterPlan: {
        ...previewed,
        summary: { ...previewed.summary, blocked: blockers.length > 0 },
        preview: { ...previewed.preview, blockers },
      },
      input,
    };
    this.plans.set(made.id, plan);
    return plan;
  }

  private run(plan: StoryPlan): void {
    const { cluster, clock } = this;
    new MadeUpRun(plan.loaded, this.entry, cluster, clock, (event) => this.send(plan, event)).finish();
    const { status, finishedAt, reason: why } = plan.loaded;
    if (status !== 'applied') throw new Error(`"${why}" ended as ${status}.`);
    clock.wait(30);
    const watch = new Watch(plan.clusterPlan.preview.impact);
    const aftermath = atOnce(watch.look(cluster.state, finishedAt, clock.now()));
    plan.clusterPlan = { ...plan.clusterPlan, aftermath };
  }

  private send(plan: StoryPlan, event: PlanEvent): LoadedPlan {
    const { id, sourcePlanId } = plan.loaded;
    const family = [...this.plans.values()]
      .map(({ loaded }) => loaded)
      .filter((other) => other.id === sourcePlanId || other.sourcePlanId === id);
    const outcome = transition({ ...plan.loaded, family }, { ...event, at: this.clock.now() });
    if (outcome.refusal) throw new Error(`The story's ${event.type} met ${outcome.refusal.reason.code}.`);
    plan.loaded = outcome.plan;
    for (const effect of outcome.effects.filter((each) => each.type === 'send')) {
      const other = this.plans.get(effect.planId);
      if (other) this.send(other, effect.event);
    }
    return plan.loaded;
  }

  private observed(): { cluster: ClusterEntry; state: ClusterState; fault: null } {
    return { cluster: this.entry, state: this.cluster.state, fault: null };
  }
}

function senderOf(person: Person): Sender {
  return { person, named: actorParams(person), holds: () => true, lacks: () => null };
}
