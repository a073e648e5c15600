import { changeOfStep } from '../drafting/applied-change';
import type { ObservedCluster } from '../drafting/draft';
import { draftReversal } from '../drafting/draft-reversal';
import type { Step } from '../plan/plan';

/**
 * The step that takes this one's edit back and keeps what others have done since. Null when its node has gone.
 * @param manager The name under which the API server keeps our writes. A cordon under another has been set anew.
 */
export function givingBack(observed: ObservedCluster, step: Step, manager: string): Step | null {
  const isOurs = (observed.state.node(step.subject.name)?.cordonManager ?? manager) === manager;
  const changes = changeOfStep(step).map((change) =>
    isOurs ? change : { ...change, after: { ...change.after, cordon: change.before.cordon } },
  );
  const [reversal] = draftReversal(observed, changes).steps;
  return reversal ? { ...step, intent: reversal.intent, written: null } : null;
}
