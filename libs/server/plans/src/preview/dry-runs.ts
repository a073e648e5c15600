import { faultOf, type ClusterSession } from '@taintdeck/fleet';
import { KubeError } from '@taintdeck/kube';
import { decide, fieldsOf, findTarget, shows, warning, type Step, type Warning } from '@taintdeck/planning';
import { groupBy, reason, type ClusterState, type PodOnNode, type Subject } from '@taintdeck/scheduling';
import pLimit from 'p-limit';

const inFlight = 8;
const patienceMs = 10_000;

interface Trial {
  readonly subject: Subject;
  /** Trials of one group would be answered alike, so only the first is made. */
  readonly count: number;
  /** False if the API server would store something other than what was sent. */
  run(session: ClusterSession): Promise<boolean>;
}

/** One node of each pool, and every workload. */
export function trialsOfSteps(state: ClusterState, steps: readonly Step[]): Trial[] {
  const groups = groupBy(steps, ({ intent, pool, uid }) => (intent.type === 'node' ? pool : uid));
  return [...groups.values()].map(([step, ...others]) => ({
    subject: step.subject,
    count: 1 + others.length,
    async run(session) {
      const target = findTarget(state, step.subject);
      const decision = decide(step, target);
      if (!target || decision.outcome !== 'write') return true;
      const result = await session.dryRun({ target, after: decision.after });
      return result.outcome !== 'written' || shows(step.intent, fieldsOf(result.record));
    },
  }));
}

/** One pod of each namespace. A budget that holds it back is no refusal: the impact says what a drain waits on. */
export function trialsOfEvictions(pods: readonly PodOnNode[]): Trial[] {
  return [...groupBy(pods, ({ namespace }) => namespace).values()].map((group) => {
    const [{ namespace, pod: name, uid }] = group;
    return {
      subject: { kind: 'Pod', namespace, name },
      count: group.length,
      run: (session) => session.dryRun({ evict: { namespace, name, uid } }).then(() => true),
    };
  });
}

/** Lets RBAC and webhooks speak now, and not at apply. It closes the session. */
export async function dryRuns(session: ClusterSession, trials: readonly Trial[]): Promise<Warning[]> {
  const timer = setTimeout(() => session.close(), patienceMs);
  try {
    const answers = await pLimit(inFlight).map(trials, async (trial) => {
      const answer = await answerTo(trial, session);
      return answer ? [{ ...answer, count: trial.count }] : [];
    });
    return answers.flat();
  } finally {
    clearTimeout(timer);
    session.close();
  }
}

async function answerTo(trial: Trial, session: ClusterSession): Promise<Warning | null> {
  try {
    return (await trial.run(session)) ? null : warning('error', trial.subject, 'dry_run_altered');
  } catch (error) {
    if (!(error instanceof KubeError)) return warning('warning', null, faultOf(error));
    return error.status === null || error.status === 429
      ? warning('warning', trial.subject, reason('dry_run_unanswered'))
      : warning('error', trial.subject, error.reason);
  }
}
