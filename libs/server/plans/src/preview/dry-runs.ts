import { KubeError, type KubeWriter } from '@taintdeck/kube';
import { decide, fieldsOf, findTarget, shows, type Step } from '@taintdeck/planning';
import { reason, type ClusterState, type PodOnNode, type Subject } from '@taintdeck/scheduling';
import pLimit from 'p-limit';
import { warning } from '../drafting/draft';
import type { Warning } from '../store/plan-model';
import { patch } from './patch';

const inFlight = 8;
const patienceMs = 10_000;

interface Trial {
  readonly subject: Subject;
  /** Trials of one group would be answered alike, so only the first is made. */
  readonly group: string;
  /** False if the API server would store something other than what was sent. */
  run(writer: KubeWriter): Promise<boolean>;
}

/**
 * Has the API server judge one node of each pool, every workload, and one eviction in each namespace that
 * a drain touches, so that RBAC and webhooks speak now. It closes the writer.
 */
export async function dryRuns(
  writer: KubeWriter,
  state: ClusterState,
  steps: readonly Step[],
  drained: readonly PodOnNode[],
): Promise<Warning[]> {
  const samples = new Map<string, { trial: Trial; count: number }>();
  for (const trial of [...steps.map((step) => trialOfStep(state, step)), ...drained.map(trialOfEviction)]) {
    const sample = samples.get(trial.group);
    samples.set(trial.group, { trial: sample?.trial ?? trial, count: (sample?.count ?? 0) + 1 });
  }
  const timer = setTimeout(() => writer.close(), patienceMs);
  try {
    const answers = await pLimit(inFlight).map(samples.values(), async ({ trial, count }) => {
      const answer = await answerTo(trial, writer);
      return answer ? [{ ...answer, count }] : [];
    });
    return answers.flat();
  } finally {
    clearTimeout(timer);
    writer.close();
  }
}

async function answerTo(trial: Trial, writer: KubeWriter): Promise<Warning | null> {
  try {
    return (await trial.run(writer)) ? null : warning('error', trial.subject, 'dry_run_altered');
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    const refused = error.status !== null && error.status !== 429;
    return warning(
      refused ? 'error' : 'warning',
      trial.subject,
      refused ? error.reason : reason('dry_run_unanswered'),
    );
  }
}

function trialOfStep(state: ClusterState, step: Step): Trial {
  return {
    subject: step.subject,
    group: step.intent.type === 'node' ? `pool ${step.pool ?? ''}` : step.uid,
    async run(writer) {
      const target = findTarget(state, step.subject);
      const decision = decide(step, target);
      if (!target || decision.outcome !== 'write') return true;
      const result = await patch(writer, target, decision.after, { dryRun: true });
      return result.outcome !== 'written' || shows(step.intent, fieldsOf(result.record));
    },
  };
}

/** A budget that holds the pod back is no refusal: the impact says what a drain waits on. */
function trialOfEviction({ namespace, pod: name, uid }: PodOnNode): Trial {
  return {
    subject: { kind: 'Pod', namespace, name },
    group: `namespace ${namespace}`,
    run: (writer) => writer.evict({ namespace, name, uid }, { dryRun: true }).then(() => true),
  };
}
